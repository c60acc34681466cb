#include "library/link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

scoreboard *board;
static struct sockaddr_un address = {.sun_family = AF_UNIX};

// No descriptor stays open between conversations, since an application may close those that it does
// not know, and then get their numbers for its own files.
conversation link_open(void) {
    conversation c = {.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    struct ucred peer;
    // Anyone can take the socket's name once the command has ended.
    c.goes_on =
        TEMP_FAILURE_RETRY(connect(c.socket, (struct sockaddr *)&address, sizeof address)) == 0 &&
        getsockopt(c.socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        peer.uid == geteuid();
    return c;
}

void link_close(conversation *c) {
    if (c->socket >= 0) {
        close(c->socket);
    }
    *c = (conversation){.socket = -1};
}

static void send_all(conversation *c, const void *bytes, size_t length) {
    for (size_t done = 0; c->goes_on && done < length;) {
        const ssize_t sent = TEMP_FAILURE_RETRY(
            send(c->socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL));
        c->goes_on = sent > 0;
        done += (size_t)sent;
    }
}

void link_send(conversation *c, part_kind kind, const void *bytes, size_t length) {
    send_all(c, &(part_head){.kind = kind, .bytes = length}, sizeof(part_head));
    send_all(c, bytes, length);
}

void link_send_string(conversation *c, part_kind kind, const char *string) {
    link_send(c, kind, string, strlen(string) + 1);
}

bool link_ask(conversation *c, part_kind kind, const void *bytes, size_t length) {
    link_send(c, kind, bytes, length);
    char reply = 0;
    c->goes_on = c->goes_on && TEMP_FAILURE_RETRY(recv(c->socket, &reply, 1, 0)) == 1 && reply;
    return c->goes_on;
}

bool link_start(void) {
    const char *const name = getenv(SOCKET_VARIABLE);
    if (!name) {
        return false;
    }
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    conversation c = link_open();
    link_send(&c, PART_HELLO, NULL, 0);
    int descriptor = -1;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)];
    struct msghdr reply = {.msg_iov = &(struct iovec){.iov_base = &(char){0}, .iov_len = 1},
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
    if (c.goes_on && TEMP_FAILURE_RETRY(recvmsg(c.socket, &reply, MSG_CMSG_CLOEXEC)) == 1 &&
        CMSG_FIRSTHDR(&reply)) {
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&reply)), sizeof descriptor);
        void *const shared =
            mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        board = shared == MAP_FAILED ? NULL : shared;
        close(descriptor);
    }
    link_close(&c);
    return board != NULL;
}

// SplitMix64's step.
uint64_t mix_word(uint64_t seed, uint64_t word) {
    uint64_t x = (seed ^ word) + UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

uint64_t mix_bytes(uint64_t seed, const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at += sizeof seed) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(sizeof word, length - at));
        seed = mix_word(seed, word);
    }
    return mix_word(seed, length);
}
