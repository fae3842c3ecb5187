// Each model gives what glibc's own function gives, which dlsym still finds.
// CASE: -D_GNU_SOURCE -fno-builtin => clean executions=1
#include <assert.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ({ static __typeof__(&name) real; real ? real : (real = dlsym(RTLD_DEFAULT, #name)); })
#define SAME(name, ...) assert(name(__VA_ARGS__) == REAL(name)(__VA_ARGS__))
#define SIGN(x) ({ int order = (x); (order > 0) - (order < 0); })
#define SAME_SIGN(name, ...) assert(SIGN(name(__VA_ARGS__)) == SIGN(REAL(name)(__VA_ARGS__)))
#define COUNT(array) (int)(sizeof array / sizeof *array)

#define SAME_NUMBER(name, text, base)                                                    \
    do {                                                                                 \
        char *end, *real_end;                                                            \
        __typeof__(&name) real_function = REAL(name);                                    \
        errno = 0;                                                                       \
        const long value = name(text, &end, base), error = errno;                        \
        errno = 0;                                                                       \
        assert(value == (long)real_function(text, &real_end, base) && error == errno);   \
        assert(end == real_end);                                                         \
    } while (0)

#define SAME_WRITE(name, start, ...)                                                     \
    do {                                                                                 \
        char ours[40] = start, theirs[40] = start;                                       \
        const char *result = name(ours, __VA_ARGS__);                                    \
        const char *real_result = REAL(name)(theirs, __VA_ARGS__);                       \
        assert(result ? result - ours == real_result - theirs : !real_result);           \
        assert(memcmp(ours, theirs, sizeof ours) == 0);                                  \
    } while (0)

static const char words[][12] = {"", "a", "ab", "Ab", "abab,", ", b", "b\xe9", "xyz,,abab"};
static const char *const numbers[] = {
    "", "-", "+7", " \t-12x", "0", "0x", "0X1fg", "017", "09", "zZ", "9223372036854775807", "9223372036854775808",
    "-9223372036854775808", "-9223372036854775809", "18446744073709551615", "18446744073709551616",
    "-99999999999999999999999"};

static void compare_characters(int c)
{
    SAME(isalnum, c), SAME(isalpha, c), SAME(isblank, c), SAME(iscntrl, c), SAME(isdigit, c), SAME(isgraph, c);
    SAME(islower, c), SAME(isprint, c), SAME(ispunct, c), SAME(isspace, c), SAME(isupper, c), SAME(isxdigit, c);
    SAME(tolower, c), SAME(toupper, c);
    assert((*__ctype_b_loc())[c] == (*REAL(__ctype_b_loc)())[c]);
    assert((*__ctype_tolower_loc())[c] == (*REAL(__ctype_tolower_loc)())[c]);
}

static void compare_strings(const char *a, const char *b)
{
    SAME(strlen, a), SAME(strnlen, a, 2), SAME(strchr, a, *b), SAME(strrchr, a, *b), SAME(strchrnul, a, *b);
    SAME(strstr, a, b), SAME(strcasestr, a, b), SAME(strspn, a, b), SAME(strcspn, a, b), SAME(strpbrk, a, b);
    SAME(memchr, a, *b, 6), SAME(memrchr, a, *b, 6), SAME(memmem, a, 9, b, strlen(b));
    SAME_SIGN(strcmp, a, b), SAME_SIGN(strncmp, a, b, 2), SAME_SIGN(strcasecmp, a, b), SAME_SIGN(memcmp, a, b, 12);
    SAME_WRITE(strcpy, "old contents", a);
    SAME_WRITE(stpcpy, "old contents", a);
    SAME_WRITE(strncpy, "old contents", a, 4);
    SAME_WRITE(strcat, "old", a);
    SAME_WRITE(strncat, "old", a, 2);
    SAME_WRITE(memccpy, "old", a, *b, 8);
    SAME_WRITE(strtok, "ab, xyz", b);
}

static int by_tens(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }

int main(void)
{
    assert(strlen != REAL(strlen));
    for (int c = -128; c < 256; c++)
        compare_characters(c);
    for (int i = 0; i < COUNT(words) * COUNT(words); i++)
        compare_strings(words[i / COUNT(words)], words[i % COUNT(words)]);
    static const int bases[] = {0, 2, 10, 16, 36};
    for (int i = 0; i < COUNT(numbers) * COUNT(bases); i++) {
        SAME_NUMBER(strtol, numbers[i / COUNT(bases)], bases[i % COUNT(bases)]);
        SAME_NUMBER(strtoul, numbers[i / COUNT(bases)], bases[i % COUNT(bases)]);
    }
    int ours[37], theirs[37];
    for (int i = 0; i < COUNT(ours); i++)
        ours[i] = theirs[i] = i * 53 % 97;
    qsort(ours, COUNT(ours), sizeof *ours, by_tens);
    REAL(qsort)(theirs, COUNT(ours), sizeof *ours, by_tens);
    assert(memcmp(ours, theirs, sizeof ours) == 0);
    for (int key = 0; key < 120; key += 7)
        SAME(bsearch, &key, ours, COUNT(ours), sizeof *ours, by_tens);
    return 0;
}
