/* A terminal on the UART of a BBC micro:bit, a Cortex-M0 with 16 KiB of RAM.
 *
 * The board has no display for it. So Ctrl-E (ENQ) sends the rows that have changed back over the line. */

#include "board.h"
#include "glasstty.h"

enum { ROWS = 10, COLUMNS = 32, ENQUIRY = 5 };

static uint64_t memory[11264 / sizeof(uint64_t)];

static void send_text(const char *text) {
    while (*text) {
        uart_put((uint8_t)*text++);
    }
}

static void check(glasstty_status status) {
    if (status != GLASSTTY_STATUS_OK) {
        send_text(glasstty_status_text(status));
        abort();
    }
}

static void send_replies(glasstty_terminal *terminal) {
    uint8_t byte;
    size_t len;
    while (check(glasstty_terminal_read_replies(terminal, &byte, 1, &len)), len > 0) {
        uart_put(byte);
    }
}

/* A device would draw `run->text` from the cell `run->start` on, in the run's colours. */
static void draw_run(void *context, const glasstty_run *run) {
    (void)context;
    send_text(run->text);
}

static void draw_changes(glasstty_terminal *terminal) {
    for (uint16_t row = 0; row < ROWS; row++) {
        glasstty_damage damage;
        check(glasstty_terminal_damage(terminal, row, &damage));
        if (damage.has_changed) {
            send_text("|");
            check(glasstty_terminal_runs(terminal, row, 1, draw_run, NULL));
            send_text("|\r\n");
        }
    }
    check(glasstty_terminal_forget_changes(terminal));
}

int main(void) {
    glasstty_config config = glasstty_firmware_config(ROWS, COLUMNS);
    config.history_bytes = 1024;
    glasstty_terminal *terminal;
    uart_start();
    check(glasstty_terminal_init(memory, sizeof memory, &config, &terminal));
    check(glasstty_terminal_forget_changes(terminal));
    for (;;) {
        const uint8_t byte = uart_take();
        size_t consumed;
        /* No reply is waiting, so the byte is always consumed. */
        check(glasstty_terminal_feed(terminal, &byte, 1, &consumed));
        send_replies(terminal);
        if (byte == ENQUIRY) {
            draw_changes(terminal);
        }
    }
}
