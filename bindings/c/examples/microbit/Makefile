# `make` builds the image, and `make run` starts it under QEMU, with the UART on standard input and output.

binding := ../..
out := $(binding)/target/microbit.elf
library := $(binding)/target/thumbv6m-none-eabi/release/libglasstty.a
CFLAGS := -std=c99 -Os -Wall -Wextra -Wpedantic -Werror -mcpu=cortex-m0 -mthumb -ffreestanding -ffunction-sections

.PHONY: image run

image:
	cd $(binding) && cargo build --quiet --locked --release --target thumbv6m-none-eabi
	arm-none-eabi-gcc $(CFLAGS) -I $(binding)/include main.c board.c $(library) \
		-nostdlib -T memory.ld -Wl,--gc-sections,-z,noexecstack -o $(out)

run: image
	qemu-system-arm -M microbit -display none -monitor none -serial stdio -kernel $(out)
