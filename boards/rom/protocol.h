/* SPDX-License-Identifier: MIT */
/*
 * How a PC drives the ROM's monitor over the serial port. A request is a command
 * byte and three little-endian words: an address, a size in bytes and a value.
 * Every request is answered with one word, and the PC waits for it.
 *
 * TSR_MONITOR_SYNC has no words, and is echoed. If one has come by the time that the
 * ROM would read the SD card, it starts the monitor instead.
 */
#pragma once

#define TSR_MONITOR_BAUD  1000000
#define TSR_MONITOR_MAGIC 0x7e55b007u

enum tsr_monitor_command {
   TSR_MONITOR_SYNC = 0xf0,
   TSR_MONITOR_HELLO,  /* answers with the magic, exclusive-or the value */
   TSR_MONITOR_STATUS, /* answers with enum tsr_monitor_status */
   TSR_MONITOR_READ,   /* through the cache, which may be stale */
   TSR_MONITOR_WRITE,
   TSR_MONITOR_INVALIDATE, /* the cache */
   TSR_MONITOR_LOAD,       /* whole words follow; answers with their sum */
   TSR_MONITOR_FILL,
   TSR_MONITOR_CRC,  /* as in zlib */
   TSR_MONITOR_TEST, /* writes and checks a pattern; answers with the bits that failed */

   /*
    * Waits up to `size` microseconds for a bit of the value to be set in the word at
    * the address, and answers with that word. STRESS keeps the DRAM busy meanwhile.
    */
   TSR_MONITOR_AWAIT,
   TSR_MONITOR_STRESS,

   TSR_MONITOR_INTERRUPT, /* claims and completes one; answers with its number, or 0 */
   TSR_MONITOR_WRITE_BYTE,
   TSR_MONITOR_END,
};

enum tsr_monitor_status {
   TSR_MONITOR_HDMI_FAILED = 1 << 0,
};

/* STRESS overwrites this much at the end of the DRAM. */
#define TSR_MONITOR_STRESS_BYTES 0x8000
