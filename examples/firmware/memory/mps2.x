/* A part of the memory of Arm's MPS2 board, as much as a small Cortex-M4 has. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM : ORIGIN = 0x20000000, LENGTH = 64K
}
ASSERT(_stack_start - _stack_end >= 3K, "the buffers leave less than 3 KiB for the stack");
