/* The start-up and the UART of the nRF51822. The addresses are from its reference manual. */

#include "board.h"

#define UART(offset) (*(volatile uint32_t *)(0x40002000u + (offset)))
#define GPIO(offset) (*(volatile uint32_t *)(0x50000000u + (offset)))

enum { START_RX = 0x000, START_TX = 0x008, RX_READY = 0x108, TX_READY = 0x11C, ENABLE = 0x500 };
enum { TX_PIN = 0x50C, RX_PIN = 0x514, RX_DATA = 0x518, TX_DATA = 0x51C, BAUD_RATE = 0x524 };
enum { SET_HIGH = 0x508, PIN_CONFIG = 0x700, OUTPUT = 3, INPUT = 0 };
/* The pins that lead to the board's USB chip. */
enum { TX = 24, RX = 25, BAUD_115200 = 0x01D7E000 };

/* The linker script has these, and sees to it that there is no initialised data to copy. */
extern uint32_t bss_start[], bss_words[];

int main(void);
void reset(void);

void reset(void) {
    for (uintptr_t index = 0; index < (uintptr_t)bss_words; index++) {
        bss_start[index] = 0;
    }
    main();
}

void abort(void) {
    for (;;) {
    }
}

/* The first entries of the vector table after the stack's top: reset, NMI and hard fault. */
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, abort, abort};

void uart_start(void) {
    /* The line is high at rest, so it must not start out low. */
    GPIO(SET_HIGH) = 1u << TX;
    GPIO(PIN_CONFIG + 4 * TX) = OUTPUT;
    GPIO(PIN_CONFIG + 4 * RX) = INPUT;
    UART(TX_PIN) = TX;
    UART(RX_PIN) = RX;
    UART(BAUD_RATE) = BAUD_115200;
    UART(ENABLE) = 4;
    UART(START_RX) = 1;
    UART(START_TX) = 1;
}

/* Polling is enough under QEMU, whose UART waits for its reader. On hardware, fill a queue from the
 * interrupt. */
uint8_t uart_take(void) {
    while (!UART(RX_READY)) {
    }
    UART(RX_READY) = 0;
    return (uint8_t)UART(RX_DATA);
}

void uart_put(uint8_t byte) {
    UART(TX_READY) = 0;
    UART(TX_DATA) = byte;
    while (!UART(TX_READY)) {
    }
}
