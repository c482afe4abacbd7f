/* Telling pasted text from keys, where the terminal marks neither. */
#include "base/clock.h"
#include "support/testing.h"
#include "tui/keys.h"
#include "tui/term/input.h"
#include "tui/term/paste.h"

static bool is_taken_for_text(const char *burst)
{
    struct paste_state paste = {0};
    struct buffer arrived = {0};
    buffer_add_text(&arrived, burst);
    paste_notice(&paste, &arrived, 10 * SECOND);
    buffer_free(&arrived);
    return input_is_pasted(paste_mark_key(&paste, burst[0]));
}

TEST(a_word_is_text_however_short)
{
    static const char *const TEXTS[] = {"window full\n", "seq", "we\n", "qa", "Quit", "qwsd"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        assert_true(is_taken_for_text(TEXTS[i]));
}

TEST(keys_that_a_slow_link_delivers_together_are_keys)
{
    static const char *const BURSTS[] = {"q", "jjjjjjk", "2jjq", "brun", "/heap\r", "a", "\033OAq"};
    for (size_t i = 0; i < COUNT_OF(BURSTS); i++)
        assert_false(is_taken_for_text(BURSTS[i]));
}

TEST(no_key_is_a_vowel)
{
    for (const char *vowel = "aeiouAEIOU"; *vowel; vowel++)
        assert_int_equal(keys_action(*vowel), ACTION_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_is_text_however_short),
        cmocka_unit_test(keys_that_a_slow_link_delivers_together_are_keys),
        cmocka_unit_test(no_key_is_a_vowel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
