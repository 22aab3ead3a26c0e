/* The nRF51822 of a BBC micro:bit. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM : ORIGIN = 0x20000000, LENGTH = 16K
}
ASSERT(_stack_start - _stack_end >= 2K, "the buffers leave less than 2 KiB for the stack");
