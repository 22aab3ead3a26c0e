/* The nRF51822 of a BBC micro:bit, less the flash that the input is loaded into, and with the RAM
   that a screen of 80 by 24 needs. mps2-an386 has memory at the same addresses. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 192K
  RAM : ORIGIN = 0x20000000, LENGTH = 64K
}
