#include "feed/log/message.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    PHRASE_LIMIT = 63
};

void message_clear(struct message *message)
{
    message->length = message->squeezed_length = 0;
    message->text[0] = message->squeezed[0] = '\0';
}

void message_add(struct message *message, struct line more)
{
    for (size_t i = 0; i < more.length && message->length < MESSAGE_LIMIT; i++) {
        const bool blank = (unsigned char)more.text[i] <= ' ';
        if (blank && (message->length == 0 || message->text[message->length - 1] == ' '))
            continue;
        if (!blank) {
            message->origins[message->squeezed_length] = (uint16_t)message->length;
            message->squeezed[message->squeezed_length++] = more.text[i];
        }
        message->text[message->length++] = (char)(blank ? ' ' : more.text[i]);
    }
    message->text[message->length] = message->squeezed[message->squeezed_length] = '\0';
}

struct place message_find(const struct message *message, const char *phrase)
{
    char squeezed[PHRASE_LIMIT + 1];
    size_t length = 0;
    for (; *phrase && length < PHRASE_LIMIT; phrase++)
        if (*phrase != ' ')
            squeezed[length++] = *phrase;
    squeezed[length] = '\0';

    const char *const found = length ? strstr(message->squeezed, squeezed) : NULL;
    if (!found)
        return (struct place){NULL, NULL};
    const uint16_t *const origins = message->origins + (found - message->squeezed);
    return (struct place){message->text + origins[0], message->text + origins[length - 1] + 1};
}

bool message_has(const struct message *message, const char *phrase)
{
    return message_find(message, phrase).start != NULL;
}

int64_t message_read_number(const char **text)
{
    const char *const start = *text + strspn(*text, " ");
    if (!isdigit((unsigned char)*start))
        return UNKNOWN;
    char *end = NULL;
    const unsigned long long number = strtoull(start, &end, strncmp(start, "0x", 2) == 0 ? 16 : 10);
    *text = end;
    return number <= INT64_MAX ? (int64_t)number : UNKNOWN;
}

int64_t message_number_after(const struct message *message, const char *phrase)
{
    const char *after = message_find(message, phrase).after;
    return after ? message_read_number(&after) : UNKNOWN;
}
