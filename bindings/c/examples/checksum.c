/* checksum SNAPSHOT TICKS: loads a snapshot that holds its assets, steps it, and prints the checksum. */

#include <inttypes.h>
#include <lockframe.h>
#include <stdio.h>
#include <stdlib.h>

/* Gives null if the file cannot be read. */
static uint8_t *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return NULL;
    }
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? (uint8_t *)malloc((size_t)length + 1) : NULL;
    *size = bytes == NULL ? 0 : fread(bytes, 1, (size_t)length, file);
    (void)fclose(file);
    return bytes;
}

int main(int count, char **arguments) {
    char *end = NULL;
    const long ticks = count == 3 ? strtol(arguments[2], &end, 10) : -1;
    if (ticks < 0 || end == arguments[2] || *end != '\0') {
        (void)fputs("usage: checksum SNAPSHOT TICKS\n", stderr);
        return EXIT_FAILURE;
    }
    size_t size = 0;
    uint8_t *bytes = read_file(arguments[1], &size);
    if (bytes == NULL) {
        perror(arguments[1]);
        return EXIT_FAILURE;
    }

    const LfAssets embedded = {0};
    LfFrame frame = {0};
    LfChecksum checksum = 0;
    LfStatus status = lf_frame_from_bytes(bytes, size, embedded, &frame);
    free(bytes);
    for (long tick = 0; tick < ticks && status == LF_STATUS_OK; tick++) {
        status = lf_frame_step(frame);
    }
    if (status == LF_STATUS_OK) {
        status = lf_frame_physics_checksum(frame, &checksum);
    }
    lf_frame_free(frame);
    if (status != LF_STATUS_OK) {
        (void)fprintf(stderr, "%s: %s\n", arguments[1], lf_last_error());
        return EXIT_FAILURE;
    }
    printf("checksum %016" PRIx64 "\n", checksum);
    return EXIT_SUCCESS;
}
