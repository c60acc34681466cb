#include <stdlib.h>

#include "os/os.h"
#include "worker/last_words.h"
#include "worker/worker.h"

static int channel;
static assignment work;

static void send_message(void *context, const message *m, size_t bytes) {
    (void)context;
    if (!os_send(channel, m, bytes)) {
        _Exit(EXIT_FAILURE); // nobody is listening
    }
}

static bool receive(void *bytes, size_t length) {
    for (size_t got = 0; got < length;) {
        const int64_t more = os_receive(channel, (char *)bytes + got, length - got, INT64_MAX);
        if (more == 0) {
            return false;
        }
        got += (size_t)MAX(more, 0);
    }
    return true;
}

bool worker_process_begin(sweep_request *asked) {
    channel = os_channel_to_parent();
    asked->in_worker = channel >= 0;
    if (asked->in_worker &&
        !(receive(&work, sizeof work) &&
          receive(text_extend(&asked->keepsake, work.keepsake_bytes), work.keepsake_bytes))) {
        _Exit(EXIT_FAILURE);
    }
    return asked->in_worker;
}

_Noreturn void worker_process_serve(const benchmark *const *benchmarks) {
    last_words_keep(work.last_words);
    worker *const w = worker_open(&work, benchmarks, send_message, NULL);
    for (request r; receive(&r, sizeof r) && r.kind != REQUEST_END;) {
        if (r.kind != REQUEST_ASSIGN) {
            worker_serve(w, &r);
        } else if (!receive(&work, sizeof work)) {
            break;
        }
    }
    worker_close(w);
    exit(EXIT_SUCCESS);
}
