/* What a vendor's library would give. */

#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

void uart_start(void);
uint8_t uart_take(void);
void uart_put(uint8_t byte);

/* The one function that glasstty needs of a C library. */
void abort(void);

#endif
