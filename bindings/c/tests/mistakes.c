/* What only C can get wrong: handles, pointers, buffers, enums and threads. It runs under valgrind. */

#include <lockframe.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == LF_STATUS_OK)

static void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: %s\nlast error: %s\n", line, condition, lf_last_error());
        exit(EXIT_FAILURE);
    }
}

static bool said(const char *words) { return strstr(lf_last_error(), words) != NULL; }

/* A frame with two falling balls. */
static LfFrame make_frame(LfBodyDef *ball) {
    LfAssets assets;
    LfShape shape;
    LfFrame frame;
    LfBodyId body = 0;
    *ball = lf_body_def_default();
    OK(lf_assets_new(&assets));
    OK(lf_shape_sphere(LF_FX(0.5), &shape));
    OK(lf_assets_add_collider(assets, "ball", shape, &ball->collider));
    OK(lf_frame_new(assets, lf_settings_default(), &frame));
    OK(lf_frame_spawn(frame, *ball, &body));
    ball->position.x = LF_FX(3);
    OK(lf_frame_spawn(frame, *ball, &body));
    OK(lf_shape_free(shape));
    OK(lf_assets_free(assets));
    return frame;
}

static void handles_that_are_stale_null_or_of_another_type_are_errors(void) {
    LfBodyDef ball;
    const LfFrame freed = make_frame(&ball);
    OK(lf_frame_free(freed));
    const LfFrame frame = make_frame(&ball);
    EXPECT(lf_frame_step(freed) == LF_STATUS_INVALID_HANDLE && said("freed"));
    EXPECT(lf_frame_free(freed) == LF_STATUS_INVALID_HANDLE);

    const LfFrame null = {0};
    const LfFrame wild = {UINT64_MAX};
    const LfTimeline disguised = {frame.id};
    EXPECT(lf_frame_step(null) == LF_STATUS_INVALID_HANDLE && said("null"));
    EXPECT(lf_frame_step(wild) == LF_STATUS_INVALID_HANDLE);
    EXPECT(lf_timeline_free(disguised) == LF_STATUS_INVALID_HANDLE);
    EXPECT(lf_frame_copy_from(frame, frame) == LF_STATUS_BUSY);
    OK(lf_frame_free(null));
    OK(lf_frame_step(frame));
    OK(lf_frame_free(frame));
}

static void bad_pointers_and_enums_are_errors_that_change_nothing(void) {
    LfBodyDef ball;
    const LfFrame frame = make_frame(&ball);
    LfBodyId body = 0;
    LfShape shape;
    LfChecksum before = 0;
    LfChecksum after = 0;
    OK(lf_frame_checksum(frame, &before));
    EXPECT(lf_frame_spawn(frame, ball, NULL) == LF_STATUS_INVALID_ARGUMENT && said("null"));
    EXPECT(lf_frame_set_data(frame, NULL, 4) == LF_STATUS_INVALID_ARGUMENT);
    EXPECT(lf_frame_find_body(frame, NULL, &body) == LF_STATUS_INVALID_ARGUMENT);
    EXPECT(lf_frame_find_body(frame, "\xff", &body) == LF_STATUS_INVALID_ARGUMENT && said("UTF-8"));
    EXPECT(lf_shape_hull(&ball.position, SIZE_MAX, &shape) == LF_STATUS_INVALID_ARGUMENT);
    EXPECT(lf_frame_remove(frame, UINT64_MAX) == LF_STATUS_NOT_FOUND);

    ball.kind = 7;
    EXPECT(lf_frame_spawn(frame, ball, &body) == LF_STATUS_INVALID_ARGUMENT && said("enum"));
    EXPECT(lf_frame_spawn(frame, lf_body_def_new(7, ball.collider), &body) == LF_STATUS_INVALID_ARGUMENT && said("enum"));
    LfJointId joint = 0;
    EXPECT(lf_frame_join(frame, body, body, lf_joint_def_new(99, ball.position), &joint) == LF_STATUS_INVALID_ARGUMENT && said("enum"));
    OK(lf_frame_checksum(frame, &after));
    EXPECT(before == after && body == 0);
    OK(lf_frame_free(frame));
}

static void a_short_buffer_is_left_alone_and_the_count_tells_its_size(void) {
    LfBodyDef ball;
    const LfFrame frame = make_frame(&ball);
    const LfFrame none = {0};
    float poses[14] = {-1.0F};
    size_t count = 0;
    EXPECT(lf_frame_poses(frame, lf_view_default(), none, NULL, 0, &count) == LF_STATUS_BUFFER_TOO_SHORT);
    EXPECT(count == 14);
    EXPECT(lf_frame_poses(frame, lf_view_default(), none, poses, 13, &count) == LF_STATUS_BUFFER_TOO_SHORT);
    EXPECT(poses[0] == -1.0F);
    EXPECT(lf_frame_poses(frame, lf_view_default(), none, NULL, 14, &count) == LF_STATUS_INVALID_ARGUMENT);
    EXPECT(lf_frame_poses(frame, lf_view_default(), none, poses, 14, NULL) == LF_STATUS_INVALID_ARGUMENT);
    OK(lf_frame_poses(frame, lf_view_default(), none, poses, 14, &count));
    EXPECT(poses[0] == 0.0F && poses[6] == 1.0F && poses[7] == 3.0F);

    char text[17];
    EXPECT(lf_checksum_to_hex(0xab, text, 16, &count) == LF_STATUS_BUFFER_TOO_SHORT && count == 17);
    OK(lf_checksum_to_hex(0xab, text, 17, &count));
    EXPECT(strcmp(text, "00000000000000ab") == 0);
    OK(lf_frame_free(frame));
}

typedef struct Meddler {
    LfTimeline timeline;
    LfFrame kept;
} Meddler;

static void meddle(void *context, LfFrame frame, LfTurn turn) {
    Meddler *meddler = (Meddler *)context;
    LfTick tick = 0;
    EXPECT(lf_timeline_tick(meddler->timeline, &tick) == LF_STATUS_BUSY);
    OK(lf_timeline_free(meddler->timeline));
    OK(lf_turn_free(turn));
    meddler->kept = frame;
}

static void a_rule_may_free_its_own_timeline_and_keeps_no_frame(void) {
    LfBodyDef ball;
    const LfFrame start = make_frame(&ball);
    Meddler meddler = {{0}, {0}};
    const LfRules rules = {&meddler, meddle, NULL};
    LfProgress progress;
    OK(lf_timeline_new(start, "test", lf_timeline_options_default(), &meddler.timeline));
    OK(lf_timeline_advance(meddler.timeline, rules, &progress));
    EXPECT(progress.has_advanced && meddler.kept.id != 0);
    EXPECT(lf_frame_step(meddler.kept) == LF_STATUS_INVALID_HANDLE);
    EXPECT(lf_timeline_advance(meddler.timeline, rules, &progress) == LF_STATUS_INVALID_HANDLE);
    OK(lf_frame_free(start));
}

enum { STEPS = 200, THREADS = 3 };

static void *take_steps(void *frame) {
    for (int taken = 0; taken < STEPS;) {
        const LfStatus status = lf_frame_step(*(const LfFrame *)frame);
        EXPECT(status == LF_STATUS_OK || status == LF_STATUS_BUSY);
        taken += status == LF_STATUS_OK ? 1 : 0;
    }
    return NULL;
}

static void threads_that_share_a_frame_take_turns(void) {
    LfBodyDef ball;
    LfFrame frame = make_frame(&ball);
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++) {
        EXPECT(pthread_create(&threads[index], NULL, take_steps, &frame) == 0);
    }
    for (int index = 0; index < THREADS; index++) {
        EXPECT(pthread_join(threads[index], NULL) == 0);
    }
    LfTick tick = 0;
    OK(lf_frame_tick(frame, &tick));
    EXPECT(tick == (LfTick)STEPS * THREADS);
    OK(lf_frame_free(frame));
}

int main(void) {
    EXPECT(strcmp(lf_last_error(), "") == 0);
    handles_that_are_stale_null_or_of_another_type_are_errors();
    bad_pointers_and_enums_are_errors_that_change_nothing();
    a_short_buffer_is_left_alone_and_the_count_tells_its_size();
    a_rule_may_free_its_own_timeline_and_keeps_no_frame();
    threads_that_share_a_frame_take_turns();
    return EXIT_SUCCESS;
}
