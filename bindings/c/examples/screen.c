/* Reads a recording from standard input. Prints the screen that it ends on, in colour, and how it was drawn.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "glasstty.h"

enum { ROWS = 24, COLUMNS = 80, HISTORY_ROWS = 1000, MARKER_BYTES = 4096 };

static void check(glasstty_status status) {
    if (status != GLASSTTY_STATUS_OK) {
        fprintf(stderr, "glasstty: %s\n", glasstty_status_text(status));
        exit(EXIT_FAILURE);
    }
}

static void count_bell(void *bells, const glasstty_event *event) {
    *(unsigned *)bells += event->kind == GLASSTTY_EVENT_KIND_BELL;
}

static void print_run(void *context, const glasstty_run *run) {
    const unsigned ink = run->foreground, paper = run->background;
    (void)context;
    printf("\033[38;2;%u;%u;%u;48;2;%u;%u;%um%s\033[m", ink >> 16, ink >> 8 & 255, ink & 255, paper >> 16,
           paper >> 8 & 255, paper & 255, run->text);
    if (run->start.column + run->columns == COLUMNS) {
        putchar('\n');
    }
}

static void feed(glasstty_terminal *terminal, const uint8_t *bytes, size_t len, unsigned *bells) {
    size_t consumed, reply_len;
    uint8_t reply[256];
    for (; len > 0; bytes += consumed, len -= consumed) {
        check(glasstty_terminal_feed_with_events(terminal, bytes, len, &consumed, count_bell, bells));
        do {
            /* A host would send these to the program. A recording needs no answers. */
            check(glasstty_terminal_read_replies(terminal, reply, sizeof reply, &reply_len));
        } while (reply_len > 0);
    }
}

int main(void) {
    const size_t metrics_size = glasstty_metrics_size() + MARKER_BYTES;
    void *memory[] = {malloc(metrics_size), malloc(glasstty_detector_size())};

    glasstty_terminal *terminal;
    glasstty_metrics *metrics;
    glasstty_detector *detector;
    check(glasstty_terminal_new(ROWS, COLUMNS, HISTORY_ROWS, &terminal));
    check(glasstty_metrics_init(memory[0], metrics_size, &metrics));
    check(glasstty_detector_init(memory[1], glasstty_detector_size(), GLASSTTY_RULES_EXACT, &detector));

    unsigned bells = 0;
    uint8_t bytes[4096];
    for (size_t len; (len = fread(bytes, 1, sizeof bytes, stdin)) > 0;) {
        feed(terminal, bytes, len, &bells);
        check(glasstty_metrics_feed(metrics, bytes, len));
        check(glasstty_detector_feed(detector, bytes, len));
    }
    check(glasstty_metrics_finish(metrics));

    glasstty_report report;
    glasstty_finding finding;
    check(glasstty_terminal_runs(terminal, 0, ROWS, print_run, NULL));
    check(glasstty_metrics_report(metrics, &report));
    check(glasstty_detector_finding(detector, &finding));
    fprintf(stderr, "%" PRIu64 " bytes, %" PRIu64 " clears, %u bells, %s\n", report.bytes,
            report.full_screen_clears, bells, finding.evidence ? "full-screen" : "line by line");

    /* This builds the index of the history's rows, which is freed with the terminal. */
    size_t rows, offset;
    check(glasstty_terminal_scrollbar(terminal, &rows, &offset));
    fprintf(stderr, "%zu rows of history\n", offset);

    check(glasstty_terminal_free(terminal));
    for (size_t index = 0; index < sizeof memory / sizeof *memory; index++) {
        free(memory[index]);
    }
    return ferror(stdin) ? EXIT_FAILURE : EXIT_SUCCESS;
}
