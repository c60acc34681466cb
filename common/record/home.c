#include "record/home.h"

#include <string.h>

static void keep(const char **value, text *changed, text *storage) {
    text_free(storage);
    *storage = *changed;
    *value = text_string(storage);
}

static void hide(const char **value, const char *home, text *storage) {
    if (strstr(*value, home)) {
        text changed = {0};
        text_add_hiding(&changed, *value, home);
        keep(value, &changed, storage);
    }
}

// Earlier releases wrote the folder out, perhaps between quotes.
static void respell(const char **command, text *storage) {
    string_list words = {0};
    if (shell_words_split(&words, *command)) {
        text changed = {0};
        for (size_t i = 0; i < words.count; i++) {
            text_join(&changed, " ", "");
            text_add_shell_word(&changed, words.items[i]);
        }
        keep(command, &changed, storage);
    }
    string_list_free(&words);
}

void result_hide_home(result *row, home_hider *storage) {
    if (storage->encoded_home.length == 0) {
        text_add_home(&storage->home);
        params_add(&storage->encoded_home, "", text_string(&storage->home));
    }
    const char *const home = text_string(&storage->home);
    if (!*home) {
        return;
    }
    if (strstr(row->command, home)) {
        respell(&row->command, &storage->command);
        hide(&row->command, home, &storage->command);
    }
    hide(&row->params, storage->encoded_home.bytes + strlen("="), &storage->params);
    hide(&row->label, home, &storage->label);
    hide(&row->detail, home, &storage->detail);
}

void home_hider_free(home_hider *storage) {
    text *const all[] = {&storage->home,  &storage->encoded_home, &storage->params,
                         &storage->label, &storage->detail,       &storage->command};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        text_free(all[i]);
    }
}
