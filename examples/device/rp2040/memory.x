/* A Raspberry Pi Pico. Its boot ROM runs the first 256 bytes of the flash, which set up the rest. */
MEMORY
{
  BOOT2 : ORIGIN = 0x10000000, LENGTH = 0x100
  FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 0x100
  RAM : ORIGIN = 0x20000000, LENGTH = 264K
}
ASSERT(_stack_start - _stack_end >= 16K, "the buffers leave less than 16 KiB for the stack");
