/* Runs a fuzz target on the files that it is given, with no fuzzer. */
#include "fuzz/fuzz.h"

#include <stdio.h>

int main(int count, char **paths) {
    static uint8_t bytes[1 << 16];
    for (int i = 1; i < count; i++) {
        printf("%s\n", paths[i]);
        fflush(stdout);
        FILE *file = fopen(paths[i], "rb");
        fuzz_require(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return count < 2;
}
