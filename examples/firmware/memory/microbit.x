/* The nRF51822 of a BBC micro:bit. The stack is below the buffers, so that it faults when it
   overflows, and does not overwrite them. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  STACK : ORIGIN = 0x20000000, LENGTH = 2752
  RAM : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 16K - LENGTH(STACK)
}
_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
