// Words of a POSIX shell, and the home folder, which no output may name.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define HOME_WORD "\"$HOME\""
#define BYTE_OPENING "\"$(printf '\\"
#define BYTE_CLOSING "')\""

void text_add_home(text *t) {
    const char *home = getenv("HOME");
    home = home ? home : getenv("USERPROFILE");
    size_t length = home ? strlen(home) : 0;
    while (length > 0 && strchr("/\\", home[length - 1])) {
        length--;
    }
    text_add_bytes(t, length > 1 ? home : "", length > 1 ? length : 0);
}

// /home/al is no part of /home/alice. Nor is /root of src/root, though it is of -I/root.
static const char *find_folder(const char *string, const char *folder) {
    const size_t length = strlen(folder);
    const bool names_user = length > 0 && strpbrk(folder + 1, "/\\%");
    for (const char *at = string; length > 0 && (at = strstr(at, folder)); at++) {
        const ptrdiff_t before = at - string;
        const bool starts = names_user || before == 0 || !isalnum((unsigned char)at[-1]) ||
                            (before > 1 && at[-2] == '-') || (before > 2 && at[-3] == '%');
        if (starts && !isalnum((unsigned char)at[length]) && at[length] != '_' &&
            at[length] != '-') {
            return at;
        }
    }
    return NULL;
}

void text_add_hiding(text *t, const char *string, const char *home) {
    for (const char *at = NULL; (at = find_folder(string, home)); string = at + strlen(home)) {
        text_add_bytes(t, string, (size_t)(at - string));
        text_add(t, "~");
    }
    text_add(t, string);
}

void text_add_without_home(text *t, const char *string) {
    text home = {0};
    text_add_home(&home);
    text_add_hiding(t, string, text_string(&home));
    text_free(&home);
}

static bool is_plain(char c) {
    return isalnum((unsigned char)c) || (c && strchr("_-+=.,/:@%", c));
}

static void add_quoted(text *t, const char *from, const char *end) {
    const char *at = from;
    while (at < end && is_plain(*at)) {
        at++;
    }
    const char *const quote = at < end ? "'" : "";
    text_add(t, quote);
    for (at = from; at < end; at++) {
        text_add_bytes(t, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    }
    text_add(t, quote);
}

void text_add_shell_word(text *t, const char *word) {
    text home = {0};
    text_add_home(&home);
    text_add(t, *word ? "" : "''");
    while (*word) {
        const char *const hidden = find_folder(word, text_string(&home));
        const char *const end = hidden ? hidden : word + strlen(word);
        while (word < end) {
            const char *const clean_end = word + clean_length(word, (size_t)(end - word));
            add_quoted(t, word, clean_end);
            word = clean_end;
            if (word < end) {
                text_printf(t, BYTE_OPENING "%03o" BYTE_CLOSING, (unsigned char)*word++);
            }
        }
        text_add(t, hidden ? HOME_WORD : "");
        word += hidden ? home.length : 0;
    }
    text_free(&home);
}

static bool skip(const char **at, const char *expected) {
    const bool found = strncmp(*at, expected, strlen(expected)) == 0;
    *at += found ? strlen(expected) : 0;
    return found;
}

static bool take_piece(text *word, const char **at) {
    if (skip(at, HOME_WORD)) {
        text_add_home(word);
    } else if (skip(at, "\\'")) {
        text_add(word, "'");
    } else if (skip(at, BYTE_OPENING)) {
        const long byte = strspn(*at, "01234567") == 3 ? strtol(*at, NULL, 8) : 0;
        *at += byte > 0 ? 3 : 0;
        text_add_bytes(word, &(unsigned char){(unsigned char)byte}, 1);
        return byte > 0 && byte <= UINT8_MAX && skip(at, BYTE_CLOSING);
    } else if (skip(at, "'")) {
        const size_t length = strcspn(*at, "'");
        text_add_bytes(word, *at, length);
        *at += length;
        return skip(at, "'");
    } else {
        text_add_bytes(word, *at, 1);
        return is_plain(*(*at)++);
    }
    return true;
}

bool shell_words_split(string_list *words, const char *command) {
    text word = {0};
    bool valid = true;
    for (const char *at = command; valid && *(at += strspn(at, " "));) {
        text_clear(&word);
        while (valid && *at && *at != ' ') {
            valid = take_piece(&word, &at);
        }
        string_list_add(words, text_string(&word));
    }
    text_free(&word);
    return valid && words->count > 0;
}
