#include "library/handles.h"

#include <pthread.h>
#include <stdlib.h>

#include "library/link.h"

enum { BUCKETS = 16384 };

typedef struct node {
    struct node *next;
    const void *handle;
    noted_kind kind;
    int references;
    max_align_t note[];
} node;

static node *buckets[BUCKETS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Takes the lock, and returns the pointer to the handle's node, or the NULL that ends its chain.
static node **lock_place(const void *handle) {
    pthread_mutex_lock(&lock);
    node **place = &buckets[mix_word(0, (uintptr_t)handle) % BUCKETS];
    while (*place && (*place)->handle != handle) {
        place = &(*place)->next;
    }
    return place;
}

static void unlink_node(node **place) {
    node *const old = *place;
    *place = old->next;
    free(old);
}

void *handle_note(const void *handle, noted_kind kind, size_t bytes) {
    node *const made = handle ? calloc(1, sizeof *made + bytes) : NULL;
    node **const place = lock_place(handle);
    if (*place) {
        unlink_node(place);
    }
    if (made) {
        *made = (node){.next = *place, .handle = handle, .kind = kind, .references = 1};
        *place = made;
    }
    pthread_mutex_unlock(&lock);
    return made ? made->note : NULL;
}

void *handle_find(const void *handle, noted_kind kind) {
    node *const found = *lock_place(handle);
    void *const note = found && found->kind == kind ? found->note : NULL;
    pthread_mutex_unlock(&lock);
    return note;
}

void handle_count(const void *handle, int change) {
    node **const place = lock_place(handle);
    if (*place && ((*place)->references += change) == 0) {
        unlink_node(place);
    }
    pthread_mutex_unlock(&lock);
}
