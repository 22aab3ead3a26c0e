MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(reset)

SECTIONS
{
  .text : { LONG(ORIGIN(RAM) + LENGTH(RAM)) KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .data : { *(.data*) } > RAM
  .bss : { bss_start = .; *(.bss*) . = ALIGN(4); } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}

bss_words = SIZEOF(.bss) / 4;
ASSERT(SIZEOF(.data) == 0, "the start-up copies no data");
ASSERT(SIZEOF(.bss) <= LENGTH(RAM) - 5K, "less than 5 KiB are left for the stack");
