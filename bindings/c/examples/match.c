/* Two peers play a match over a link that delays and loses packets, and end with one checksum. It is C and C++. */

#include <inttypes.h>
#include <lockframe.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLAYERS = 2, CRATES = 12, TICKS = 300, DELAY = 4, MAX_PACKET = 1024, MAX_EVENTS = 256 };

static void check(LfStatus status) {
    if (status != LF_STATUS_OK) {
        (void)fprintf(stderr, "lockframe: %s\n", lf_last_error());
        exit(EXIT_FAILURE);
    }
}

static LfFxVec3 vector(LfFx x, LfFx y, LfFx z) {
    const LfFxVec3 result = {x, y, z};
    return result;
}

/* What never changes in a match. */
typedef struct Level {
    LfBodyId balls[PLAYERS];
} Level;

/* An input is a direction along X and Z, each from 0 to 2. */
static void before_step(void *context, LfFrame frame, LfTurn turn) {
    const Level *level = (const Level *)context;
    for (unsigned player = 0; player < PLAYERS; player++) {
        uint8_t input[2];
        size_t size = 0;
        check(lf_turn_input(turn, (LfPlayerId)player, input, sizeof input, &size));
        const LfFxVec3 way = vector(LF_FX(1) * (input[0] - 1), 0, LF_FX(1) * (input[1] - 1));
        check(lf_frame_apply_force(frame, level->balls[player], lf_fx_vec3_scale(way, LF_FX(200))));
    }
}

/* The game's own state is one byte, which counts hard bumps. It is in the frame, so it rolls back. */
static void after_step(void *context, LfFrame frame, LfTurn turn) {
    (void)context;
    LfPhysicsEvent events[MAX_EVENTS];
    uint8_t bumps = 0;
    size_t count = 0;
    check(lf_frame_data(frame, &bumps, 1, &count));
    check(lf_frame_events(frame, events, MAX_EVENTS, &count));
    for (size_t index = 0; index < count; index++) {
        if (events[index].kind == LF_EVENT_KIND_CONTACT_BEGAN && events[index].approach_speed > LF_FX(1.5)) {
            LfCue thud = lf_cue_default();
            thud.tag = events[index].second_tag;
            thud.position = events[index].point;
            check(lf_turn_emit(turn, thud));
            bumps++;
        }
    }
    check(lf_frame_set_data(frame, &bumps, 1));
}

static LfColliderId add_collider(LfAssets assets, const char *name, LfShape shape) {
    LfColliderId collider = 0;
    check(lf_assets_add_collider(assets, name, shape, &collider));
    check(lf_shape_free(shape));
    return collider;
}

static LfBodyId spawn(LfFrame frame, LfBodyKind kind, LfColliderId collider, LfFxVec3 position, LfUserTag tag) {
    LfBodyDef def = lf_body_def_new(kind, collider);
    def.position = position;
    def.mass = LF_FX(20);
    def.linear_damping = LF_FX(1);
    def.tag = tag;
    LfBodyId body = 0;
    check(lf_frame_spawn(frame, def, &body));
    return body;
}

static LfFrame build_level(Level *level) {
    LfAssets assets;
    LfShape shape;
    check(lf_assets_new(&assets));
    check(lf_shape_cuboid(vector(LF_FX(60), LF_FX(1), LF_FX(60)), &shape));
    const LfColliderId ground = add_collider(assets, "ground", shape);
    check(lf_shape_cuboid(vector(LF_FX(1), LF_FX(1), LF_FX(1)), &shape));
    const LfColliderId crate = add_collider(assets, "crate", shape);
    check(lf_shape_sphere(LF_FX(0.5), &shape));
    const LfColliderId ball = add_collider(assets, "ball", shape);

    LfFrame frame;
    check(lf_frame_new(assets, lf_settings_default(), &frame));
    check(lf_assets_free(assets));
    spawn(frame, LF_BODY_KIND_STATIC, ground, vector(0, LF_FX(-0.5), 0), 0);
    for (unsigned index = 0; index < CRATES; index++) {
        const LfFxVec3 place = vector(LF_FX(2) * (index % 4) - LF_FX(3), LF_FX(1), LF_FX(2) * (LfFx)(index / 4U));
        spawn(frame, LF_BODY_KIND_DYNAMIC, crate, place, PLAYERS + index);
    }
    for (unsigned player = 0; player < PLAYERS; player++) {
        const LfFxVec3 place = vector(LF_FX(2) * player - LF_FX(1), LF_FX(0.5), LF_FX(-2));
        level->balls[player] = spawn(frame, LF_BODY_KIND_DYNAMIC, ball, place, player);
    }
    return frame;
}

typedef struct Packet {
    uint8_t bytes[MAX_PACKET];
    size_t size;
} Packet;

typedef struct Peer {
    LfTimeline timeline;
    /* What it has sent in each of the last frames. */
    Packet sent[DELAY];
    unsigned rollbacks;
} Peer;

/* One frame of one peer: take what has arrived, add the local input, advance, and send. */
static void play_frame(Peer *peer, LfPlayerId own, const Packet *arrived, Packet *sent, LfRules rules) {
    const LfPlayerId other = (LfPlayerId)(1 - own);
    if (arrived->size > 0) {
        check(lf_timeline_read_packet(peer->timeline, other, own, arrived->bytes, arrived->size));
    }
    LfTick tick = 0;
    LfProgress progress;
    check(lf_timeline_tick(peer->timeline, &tick));
    if (tick < TICKS) {
        const uint8_t input[2] = {(uint8_t)((tick / 17 + own) % 3), (uint8_t)(2 - tick / 41 % 3)};
        check(lf_timeline_add_local_input(peer->timeline, own, input, sizeof input, NULL, 0));
        check(lf_timeline_advance(peer->timeline, rules, &progress));
    } else {
        check(lf_timeline_correct(peer->timeline, rules, &progress));
    }
    peer->rollbacks += progress.rolled_back_ticks > 0 ? 1U : 0U;
    check(lf_timeline_write_packet(peer->timeline, own, other, sent->bytes, MAX_PACKET, &sent->size));
}

static bool has_finished(const Peer *peer) {
    LfTick confirmed = 0;
    check(lf_timeline_confirmed_tick(peer->timeline, &confirmed));
    return confirmed == TICKS;
}

int main(void) {
    static Peer peers[PLAYERS];
    Level level;
    const LfRules rules = {&level, before_step, after_step};
    const LfFrame start = build_level(&level);
    for (unsigned player = 0; player < PLAYERS; player++) {
        check(lf_timeline_new(start, "bumpers 1", lf_timeline_options_new(PLAYERS, 2), &peers[player].timeline));
    }
    check(lf_frame_free(start));

    for (unsigned frame = 0; !has_finished(&peers[0]) || !has_finished(&peers[1]); frame++) {
        const unsigned slot = frame % DELAY;
        Packet arrived[PLAYERS] = {peers[1].sent[slot], peers[0].sent[slot]};
        if (frame % 5 == 0) {
            arrived[frame % PLAYERS].size = 0; /* lost */
        }
        for (unsigned player = 0; player < PLAYERS; player++) {
            play_frame(&peers[player], (LfPlayerId)player, &arrived[player], &peers[player].sent[slot], rules);
        }
    }

    LfChecksum checksums[PLAYERS];
    for (unsigned player = 0; player < PLAYERS; player++) {
        check(lf_timeline_checksum(peers[player].timeline, TICKS, &checksums[player]));
        printf("peer %u: %u rollbacks, checksum %016" PRIx64 "\n", player, peers[player].rollbacks, checksums[player]);
        check(lf_timeline_free(peers[player].timeline));
    }
    return checksums[0] == checksums[1] && peers[0].rollbacks > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
