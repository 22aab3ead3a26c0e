/* glasstty: a terminal, flicker metrics and a detector of full-screen programs, on the heap or in your memory.
 * The manual is docs/c.md. cbindgen makes this file from api/src; do not edit it.
 *
 * Every pointer must be null or valid for what its function says, and no two may overlap. Null or
 * misaligned ones are refused, except that a buffer of length 0 may be null. A handle is for one thread at a
 * time, and its memory must stay in place and untouched while it is used. Only a terminal from
 * glasstty_terminal_new has to be freed. A callback must return, and neither throw nor longjmp. */

#ifndef GLASSTTY_H
#define GLASSTTY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In a host's configuration, as `history_bytes`, `block_bytes`, `message_bytes` or `event_bytes`: as many as suit the size and `history_rows`.
#define GLASSTTY_IN_PROPORTION (size_t)-1

// The rules of a detector: only the alternate screen counts.
#define GLASSTTY_RULES_EXACT 0

// So do a repainted screen and a pager's prompt.
#define GLASSTTY_RULES_HEURISTIC 1

// The bits of a run's `attributes`.
#define GLASSTTY_BOLD 1

// Its colour is dimmed already.
#define GLASSTTY_FAINT 2

// Italic.
#define GLASSTTY_ITALIC 4

// Underlined, in any shape.
#define GLASSTTY_UNDERLINED 8

// Blinking.
#define GLASSTTY_BLINKING 16

// Its colours have changed places already.
#define GLASSTTY_INVERSE 32

// Draw only its background.
#define GLASSTTY_HIDDEN 64

// Struck through.
#define GLASSTTY_STRUCK_THROUGH 128

// Part of a hyperlink, which `glasstty_terminal_link_at` gives.
#define GLASSTTY_LINKED 256

// The kinds of a `glasstty_color`: the default one.
#define GLASSTTY_COLOR_DEFAULT 0

// `value` is an index into the palette.
#define GLASSTTY_COLOR_INDEXED 1

// `value` is 0xRRGGBB.
#define GLASSTTY_COLOR_RGB 2

// The values of `cursor_shape`.
#define GLASSTTY_CURSOR_BLOCK 0

// A line under the cell.
#define GLASSTTY_CURSOR_UNDERLINE 1

// A line at its left.
#define GLASSTTY_CURSOR_BAR 2

// A buffer of this size holds any key or mouse report.
#define GLASSTTY_MAX_INPUT_BYTES 32

// The bits of `modifiers`.
#define GLASSTTY_SHIFT 1

// Alt, or Option.
#define GLASSTTY_ALT 2

// Control.
#define GLASSTTY_CONTROL 4

// The Windows key, or Command.
#define GLASSTTY_SUPER 8

// A key is the Unicode scalar that it types, or one of these.
#define GLASSTTY_KEY_ENTER 2097152

// Tab.
#define GLASSTTY_KEY_TAB 2097153

// Backspace.
#define GLASSTTY_KEY_BACKSPACE 2097154

// Escape.
#define GLASSTTY_KEY_ESCAPE 2097155

// The arrow up.
#define GLASSTTY_KEY_UP 2097156

// The arrow down.
#define GLASSTTY_KEY_DOWN 2097157

// The arrow to the left.
#define GLASSTTY_KEY_LEFT 2097158

// The arrow to the right.
#define GLASSTTY_KEY_RIGHT 2097159

// Home.
#define GLASSTTY_KEY_HOME 2097160

// End.
#define GLASSTTY_KEY_END 2097161

// Insert.
#define GLASSTTY_KEY_INSERT 2097162

// Delete.
#define GLASSTTY_KEY_DELETE 2097163

// Page Up.
#define GLASSTTY_KEY_PAGE_UP 2097164

// Page Down.
#define GLASSTTY_KEY_PAGE_DOWN 2097165

// F1. Add 1 for F2, and so on up to F12.
#define GLASSTTY_KEY_F1 2097409

// The keypad's Enter.
#define GLASSTTY_KEY_KEYPAD_ENTER 2097166

// Another key of the keypad. Add its character: a digit, or one of `.,+-=`, the asterisk and the slash.
#define GLASSTTY_KEY_KEYPAD 2097664

// What happens to a key: it goes down.
#define GLASSTTY_ACTION_PRESS 0

// It is held, and repeats.
#define GLASSTTY_ACTION_REPEAT 1

// It comes up.
#define GLASSTTY_ACTION_RELEASE 2

// What the mouse does: a button goes down. Add 1 for the middle button, and 2 for the right one.
#define GLASSTTY_MOUSE_PRESS 0

// A button comes up. Add 1 for the middle button, and 2 for the right one.
#define GLASSTTY_MOUSE_RELEASE 4

// The mouse moves while a button is down. Add 1 for the middle button, and 2 for the right one.
#define GLASSTTY_MOUSE_DRAG 8

// The mouse moves with no button down.
#define GLASSTTY_MOUSE_MOVE 12

// The wheel turns up.
#define GLASSTTY_MOUSE_SCROLL_UP 13

// The wheel turns down.
#define GLASSTTY_MOUSE_SCROLL_DOWN 14

// The colours of the palette that a theme can set.
#define GLASSTTY_THEME_COLORS 16

// The bits of a search's `flags`: text matches in any case.
#define GLASSTTY_SEARCH_ANY_CASE 1

// The search goes towards older text.
#define GLASSTTY_SEARCH_BACKWARDS 2

// What a selection grows by: from one cell's left edge to another's.
#define GLASSTTY_SELECT_CHARACTERS 0

// Whole words.
#define GLASSTTY_SELECT_WORDS 1

// Whole lines.
#define GLASSTTY_SELECT_LINES 2

// How a call went. After an error nothing has changed.
enum glasstty_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  GLASSTTY_STATUS_OK = 0,
  // A pointer is null.
  GLASSTTY_STATUS_NULL_POINTER,
  // A pointer is not aligned for its type, or memory not to `glasstty_alignment()`.
  GLASSTTY_STATUS_MISALIGNED,
  // The memory is too short for the handle, or for the new size.
  GLASSTTY_STATUS_MEMORY_TOO_SMALL,
  // The buffer is too short. The length that is needed has been stored.
  GLASSTTY_STATUS_BUFFER_TOO_SMALL,
  // The handle is of another type, was never set up, or has been moved.
  GLASSTTY_STATUS_INVALID_HANDLE,
  // A number is out of its range, or text is not UTF-8.
  GLASSTTY_STATUS_INVALID_ARGUMENT,
  // A callback has tried to use the handle in a way that the running call does not allow.
  GLASSTTY_STATUS_BUSY,
  // Read the terminal's replies until there are none, and try again.
  GLASSTTY_STATUS_REPLIES_WAITING,
  // The input has been finished.
  GLASSTTY_STATUS_FINISHED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum glasstty_status glasstty_status;
#else
typedef uint32_t glasstty_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What shows a program to be a full-screen one. Later versions may add kinds.
enum glasstty_evidence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing so far.
  GLASSTTY_EVIDENCE_NONE,
  // It has switched to the alternate screen.
  GLASSTTY_EVIDENCE_ALTERNATE_SCREEN,
  // It has repainted the screen.
  GLASSTTY_EVIDENCE_REPAINT,
  // It has stopped at a pager's prompt.
  GLASSTTY_EVIDENCE_PAGER_PROMPT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum glasstty_evidence glasstty_evidence;
#else
typedef uint32_t glasstty_evidence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event is. Later versions may add kinds.
enum glasstty_event_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // BEL.
  GLASSTTY_EVENT_KIND_BELL,
  // `text` is the new title.
  GLASSTTY_EVENT_KIND_TITLE,
  // `text` is the bytes for the clipboard, which may be any. `name` has a letter for each selection.
  GLASSTTY_EVENT_KIND_CLIPBOARD,
  // `text` is the working directory, as a `file:` URI.
  GLASSTTY_EVENT_KIND_DIRECTORY,
  // A shell's prompt starts.
  GLASSTTY_EVENT_KIND_PROMPT_START,
  // The command that the user types starts.
  GLASSTTY_EVENT_KIND_COMMAND_START,
  // Its output starts.
  GLASSTTY_EVENT_KIND_OUTPUT_START,
  // It has ended. `number` is its exit status.
  GLASSTTY_EVENT_KIND_COMMAND_END,
  // `text` is the message, and `name` its title.
  GLASSTTY_EVENT_KIND_NOTIFICATION,
  // `number` is the percentage. `name` is `hidden`, `running`, `failed`, `indeterminate` or `paused`.
  GLASSTTY_EVENT_KIND_PROGRESS,
  // `text` is all of some other OSC, unchecked.
  GLASSTTY_EVENT_KIND_OTHER,
  // An OSC was longer than `event_bytes`, or its Base64 was bad.
  GLASSTTY_EVENT_KIND_DROPPED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum glasstty_event_kind glasstty_event_kind;
#else
typedef uint32_t glasstty_event_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Tells when a full-screen program takes over.
typedef struct glasstty_detector glasstty_detector;

// Counts how a stream redraws.
typedef struct glasstty_metrics glasstty_metrics;

// The part of a configuration that only the library reads. The linker keeps what a preset needs only
// if the program asks for that preset.
typedef struct glasstty_preset glasstty_preset;

// A screen, its history and the Block protocol's endpoint.
typedef struct glasstty_terminal glasstty_terminal;

// What a terminal has room for. Start from one of the two presets, and change what you need.
typedef struct glasstty_config {
  // Leave this as it is.
  const struct glasstty_preset *preset;
  // The height, from 1 to 4096.
  uint16_t rows;
  // The width, from 1 to 4096.
  uint16_t columns;
  // The greatest height to leave room for. It counts as `rows` at least.
  uint16_t max_rows;
  // The greatest width to leave room for. It counts as `columns` at least.
  uint16_t max_columns;
  // How many of the protocol's Blocks can be mutable at one time. A host has as many Contexts, and 16 at least.
  uint16_t mutable_blocks;
  // If not 0, the alternate screen has cells of its own. Otherwise the normal rows wait in the history.
  uint8_t alternate_buffer;
  // The most rows of history.
  size_t history_rows;
  // Their storage.
  size_t history_bytes;
  // The storage of the Blocks: 256 at least.
  size_t block_bytes;
  // The longest Message of the protocol: 256 at least.
  size_t message_bytes;
  // The longest OSC that can become an event.
  size_t event_bytes;
} glasstty_config;

// What a detector has found.
typedef struct glasstty_finding {
  // The first evidence.
  glasstty_evidence evidence;
  // Where in the stream it starts.
  uint64_t offset;
} glasstty_finding;

// A cell, counted from 0.
typedef struct glasstty_cell {
  // From the top.
  uint16_t row;
  // From the left.
  uint16_t column;
} glasstty_cell;

// Where and how to draw the cursor.
typedef struct glasstty_cursor {
  // False while it is hidden or scrolled out of view.
  bool is_shown;
  // Its cell in the viewport, if it is shown.
  struct glasstty_cell cell;
  // As 0xRRGGBB.
  uint32_t color;
} glasstty_cursor;

// How the screen stands.
typedef struct glasstty_state {
  // The height.
  uint16_t rows;
  // The width.
  uint16_t columns;
  // On the screen, which is not what the viewport shows while that is scrolled back.
  struct glasstty_cell cursor;
  // One of `GLASSTTY_CURSOR_*`.
  uint8_t cursor_shape;
  // Whether the program wants the cursor to be shown.
  bool is_cursor_visible;
  // Whether the alternate screen is shown.
  bool is_alternate;
  // Whether the viewport shows some of the history.
  bool is_scrolled_back;
  // Whether the program is in the middle of a synchronized update. Then wait with drawing, for a second at most.
  bool is_updating;
  // Whether the program has asked for the mouse.
  bool wants_mouse;
  // Whether the output so far ends between two sequences and two characters. Only then can more of it follow a dump.
  bool is_idle;
} glasstty_state;

// What has happened to a row of the viewport since the changes were last forgotten.
typedef struct glasstty_damage {
  // Whether to draw the row again, on a display that does not scroll.
  bool has_changed;
  // The first column to draw again on one that has followed `glasstty_terminal_scrolled`.
  uint16_t start;
  // The column after the last. If it is not above `start`, there is none.
  uint16_t end;
} glasstty_damage;

// Rows that have moved together.
typedef struct glasstty_scroll {
  // The first of them.
  uint16_t start;
  // The row after the last.
  uint16_t end;
  // By how many rows they have moved up, or if negative, down. It is 0 if none have.
  int16_t count;
} glasstty_scroll;

// A colour as the program has named it.
typedef struct glasstty_color {
  // One of `GLASSTTY_COLOR_*`.
  uint32_t kind;
  // See the kind.
  uint32_t value;
} glasstty_color;

// Neighbouring cells of one style. It holds `glyphs` characters of equal width, or else one character with its marks.
typedef struct glasstty_run {
  // Its first cell in the viewport.
  struct glasstty_cell start;
  // The columns that it takes.
  uint16_t columns;
  // The glyphs that share them equally.
  uint16_t glyphs;
  // UTF-8, with a space for an empty cell and a NUL at the end. It lasts only as long as the callback.
  const char *text;
  // Its bytes, without the NUL.
  size_t text_len;
  // The colour to draw the text in, as 0xRRGGBB.
  uint32_t foreground;
  // The colour behind it.
  uint32_t background;
  // `GLASSTTY_BOLD` and the like.
  uint32_t attributes;
  // The text's colour before the theme, inverse and faint are applied.
  struct glasstty_color named_foreground;
  // The colour behind it before those are applied.
  struct glasstty_color named_background;
  // The underline's colour. The default is that of the text.
  struct glasstty_color underline_color;
  // The underline's shape: 0 for none, and then single, double, curly, dotted and dashed.
  uint32_t underline;
} glasstty_run;

// It gets the `context` that you have passed. It may read the terminal, but not change it.
typedef void (*glasstty_run_callback)(void *context, const struct glasstty_run *run);

// What a program asks of its host. The strings have no NUL at their end, and last only as long as the callback.
typedef struct glasstty_event {
  // What it is.
  glasstty_event_kind kind;
  // See the kind.
  const char *text;
  // Its bytes.
  size_t text_len;
  // See the kind.
  const char *name;
  // Its bytes.
  size_t name_len;
  // Whether the program has given a number.
  bool has_number;
  // See the kind.
  int32_t number;
} glasstty_event;

// It gets the `context` that you have passed. It cannot use the terminal, which is being fed.
typedef void (*glasstty_event_callback)(void *context, const struct glasstty_event *event);

// The counts.
typedef struct glasstty_report {
  // Raw bytes.
  uint64_t bytes;
  // Unicode scalars of text.
  uint64_t printable_chars;
  // `CSI 2 J`, `CSI 3 J` and RIS.
  uint64_t full_screen_clears;
  // `CSI 3 J` alone.
  uint64_t scrollback_clears;
  // `CSI J` in modes 0 and 1.
  uint64_t partial_screen_erases;
  // `CSI K`.
  uint64_t line_erases;
  // Sequences that move the cursor.
  uint64_t cursor_moves;
  // `CSI m`.
  uint64_t sgr_changes;
  // Starts of synchronized updates.
  uint64_t sync_begins;
  // Their ends.
  uint64_t sync_ends;
  // Those of both that have no partner.
  uint64_t sync_unbalanced;
  // Erases below the home position, which are clears in all but name.
  uint64_t home_erases;
  // Clears inside a synchronized update.
  uint64_t clears_inside_sync;
  // Erases outside any.
  uint64_t unsynced_erases;
  // Moves of a cursor that can be seen.
  uint64_t visible_cursor_moves;
  // Changes of the cursor's style.
  uint64_t cursor_style_changes;
  // Markers, `OSC 697;<id>;<seq>`.
  uint64_t markers;
  // Those that repeat an earlier one.
  uint64_t duplicate_markers;
  // False if the markers have outgrown their memory. Then there may be more duplicates.
  bool are_duplicates_exact;
} glasstty_report;

// The modes that the program has set. `glasstty_state` has those that drawing needs.
typedef struct glasstty_modes {
  // The mouse's mode: 9 for presses, 1000 for clicks, 1002 for drags, 1003 for any motion, or 0.
  uint16_t mouse;
  // The flags of the kitty keyboard protocol, or 0 if it is off.
  uint8_t kitty_flags;
  // Mode 1.
  bool application_cursor_keys;
  // Mode 66.
  bool application_keypad;
  // Mode 2004.
  bool bracketed_paste;
  // Mode 1004.
  bool focus_events;
  // Mode 1006.
  bool sgr_mouse;
  // Mode 7.
  bool autowrap;
  // Mode 6.
  bool origin;
  // ANSI mode 4.
  bool insert;
  // ANSI mode 20.
  bool newline;
  // Mode 12.
  bool cursor_blinks;
  // Mode 5.
  bool reverse_video;
} glasstty_modes;

// It gets the `context` that you have passed, a match's first cell in the viewport, and the one after its last in
// reading order. It may read the terminal, but not change it.
typedef void (*glasstty_match_callback)(void *context, struct glasstty_cell start, struct glasstty_cell end);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// For a microcontroller: the screen without xterm's extensions, plain Blocks, and no room to grow.
struct glasstty_config glasstty_firmware_config(uint16_t rows, uint16_t columns);

// For a host that supplies the memory: all of xterm, styled Blocks, 10,000 rows of history, and room for 200 rows
// by 400 columns. Its buffers are `GLASSTTY_IN_PROPORTION`.
struct glasstty_config glasstty_host_config(uint16_t rows, uint16_t columns);

// The bytes of memory that a detector needs.
size_t glasstty_detector_size(void);

// Sets a detector up in `len` bytes of memory, and stores its handle. `rules` is one of `GLASSTTY_RULES_*`.
glasstty_status glasstty_detector_init(void *memory, size_t len, uint32_t rules, struct glasstty_detector **detector);

// Takes all of a program's output.
glasstty_status glasstty_detector_feed(struct glasstty_detector *detector, const uint8_t *bytes, size_t len);

// Stores what it has found. Ask when the program has nothing more to say for now, since the middle of
// ordinary output can look like a pager's prompt.
glasstty_status glasstty_detector_finding(const struct glasstty_detector *detector, struct glasstty_finding *finding);

// Stores where and how to draw the cursor.
glasstty_status glasstty_terminal_cursor(const struct glasstty_terminal *terminal, struct glasstty_cursor *cursor);

// Stores how the screen stands.
glasstty_status glasstty_terminal_state(const struct glasstty_terminal *terminal, struct glasstty_state *state);

// Stores what output, scrolling and selecting have done to a row. The cursor is no part of that.
glasstty_status glasstty_terminal_damage(const struct glasstty_terminal *terminal,
                                         uint16_t row,
                                         struct glasstty_damage *damage);

// Stores which rows have moved since the changes were last forgotten, for a display that can scroll.
glasstty_status glasstty_terminal_scrolled(const struct glasstty_terminal *terminal, struct glasstty_scroll *scroll);

// Call this after drawing.
glasstty_status glasstty_terminal_forget_changes(struct glasstty_terminal *terminal);

// Calls `callback` for the runs of `count` rows of the viewport, in reading order. They cover every cell.
glasstty_status glasstty_terminal_runs(const struct glasstty_terminal *terminal,
                                       uint16_t first_row,
                                       uint16_t count,
                                       glasstty_run_callback callback,
                                       void *context);

// Takes a program's output as `glasstty_terminal_feed` does, and calls `callback` for each event.
// Use only one of the two on a terminal.
glasstty_status glasstty_terminal_feed_with_events(struct glasstty_terminal *terminal,
                                                   const uint8_t *bytes,
                                                   size_t len,
                                                   size_t *consumed,
                                                   glasstty_event_callback callback,
                                                   void *context);

// The memory of every handle must be aligned to this, which is 8. That of `malloc` is, and so is an
// array of `uint64_t` on the usual targets.
size_t glasstty_alignment(void);

// Makes a blank terminal on the heap, and stores its handle. It has all of xterm and styled Blocks, grows with
// its size and its history, and keeps an index with which a long history stays fast. Bare metal lacks this function.
glasstty_status glasstty_terminal_new(uint16_t rows,
                                      uint16_t columns,
                                      size_t history_rows,
                                      struct glasstty_terminal **terminal);

// Frees a terminal from `glasstty_terminal_new`, and refuses any other. Null is no error. Bare metal lacks this function.
glasstty_status glasstty_terminal_free(struct glasstty_terminal *terminal);

// Writes the bytes for a key into `buffer`, and stores their number. Some keys have none.
glasstty_status glasstty_terminal_encode_key(const struct glasstty_terminal *terminal,
                                             uint32_t key,
                                             uint32_t modifiers,
                                             uint8_t *buffer,
                                             size_t capacity,
                                             size_t *len);

// Writes the bytes for a key as `glasstty_terminal_encode_key` does, for a host that knows more about it. `base` is
// what the key types on the US layout without Shift, or 0; with it, Ctrl-C works on a Cyrillic layout. `action`
// is one of `GLASSTTY_ACTION_*`.
glasstty_status glasstty_terminal_encode_key_with_base(const struct glasstty_terminal *terminal,
                                                       uint32_t key,
                                                       uint32_t base,
                                                       uint32_t modifiers,
                                                       uint32_t action,
                                                       uint8_t *buffer,
                                                       size_t capacity,
                                                       size_t *len);

// Writes the bytes for gaining or losing the focus into `buffer`, and stores their number. There are none
// unless the program has asked for them.
glasstty_status glasstty_terminal_encode_focus(const struct glasstty_terminal *terminal,
                                               bool has_focus,
                                               uint8_t *buffer,
                                               size_t capacity,
                                               size_t *len);

// Turns the wheel over a cell, down or for a negative number up. If the program has asked for the wheel, this writes
// its bytes into `buffer`, at most `GLASSTTY_MAX_INPUT_BYTES` for each notch. Otherwise, and always with Shift, it
// scrolls the viewport. It stores the number of bytes.
glasstty_status glasstty_terminal_turn_wheel(struct glasstty_terminal *terminal,
                                             int16_t notches,
                                             struct glasstty_cell at,
                                             uint32_t modifiers,
                                             uint8_t *buffer,
                                             size_t capacity,
                                             size_t *len);

// Writes the bytes for one of `GLASSTTY_MOUSE_*` at a cell into `buffer`, and stores their number.
// There are none unless the program has asked for the mouse.
glasstty_status glasstty_terminal_encode_mouse(const struct glasstty_terminal *terminal,
                                               uint32_t action,
                                               struct glasstty_cell at,
                                               uint32_t modifiers,
                                               uint8_t *buffer,
                                               size_t capacity,
                                               size_t *len);

// Writes the bytes for pasted UTF-8 into `buffer`, and stores their number. They are at most 12
// more than `text_len`.
glasstty_status glasstty_terminal_encode_paste(const struct glasstty_terminal *terminal,
                                               const char *text,
                                               size_t text_len,
                                               uint8_t *buffer,
                                               size_t capacity,
                                               size_t *len);

// The least memory for metrics. Any more holds the markers, of which a counted series takes 64 bytes.
size_t glasstty_metrics_size(void);

// Sets metrics up in `len` bytes of memory, and stores their handle.
glasstty_status glasstty_metrics_init(void *memory, size_t len, struct glasstty_metrics **metrics);

// Takes all of a program's output.
glasstty_status glasstty_metrics_feed(struct glasstty_metrics *metrics, const uint8_t *bytes, size_t len);

// Ends the input, so that what it has left open is counted.
glasstty_status glasstty_metrics_finish(struct glasstty_metrics *metrics);

// Stores the counts so far.
glasstty_status glasstty_metrics_report(const struct glasstty_metrics *metrics, struct glasstty_report *report);

// Stores the modes that the program has set.
glasstty_status glasstty_terminal_modes(const struct glasstty_terminal *terminal, struct glasstty_modes *modes);

// Sets the default colours and the first `count` of the palette, each as 0xRRGGBB. `count` is at most
// `GLASSTTY_THEME_COLORS`, and the firmware's preset has no palette to set. Read the replies afterwards: the
// program may have asked to be told.
glasstty_status glasstty_terminal_set_theme(struct glasstty_terminal *terminal,
                                            uint32_t foreground,
                                            uint32_t background,
                                            const uint32_t *palette,
                                            size_t count);

// Sets the size of a cell in pixels, which programs can ask for. Read the replies afterwards.
glasstty_status glasstty_terminal_set_cell_size(struct glasstty_terminal *terminal, uint16_t width, uint16_t height);

// Selects the next match from the selection or else from the viewport, scrolls to it, and stores whether there
// is any. At the end of the text it starts again at the other. `text` is 1 to 255 characters of UTF-8, on one line.
glasstty_status glasstty_terminal_select_match(struct glasstty_terminal *terminal,
                                               const char *text,
                                               size_t text_len,
                                               uint32_t flags,
                                               bool *is_found);

// Calls `callback` for each match that the viewport shows, in reading order, so that you can highlight them.
glasstty_status glasstty_terminal_matches_in_view(const struct glasstty_terminal *terminal,
                                                  const char *text,
                                                  size_t text_len,
                                                  uint32_t flags,
                                                  glasstty_match_callback callback,
                                                  void *context);

// Scrolls to the previous or the next prompt that the shell has marked with OSC 133, and stores whether the
// viewport has moved.
glasstty_status glasstty_terminal_scroll_to_prompt(struct glasstty_terminal *terminal,
                                                   bool is_previous,
                                                   bool *has_moved);

// Selects the output of the command at a cell of the viewport, or if `at` is null, of the last command that has
// had any. It stores whether there is such output.
glasstty_status glasstty_terminal_select_output(struct glasstty_terminal *terminal,
                                                const struct glasstty_cell *at,
                                                bool *is_found);

// Begins a selection at a cell of the viewport. `unit` is one of `GLASSTTY_SELECT_*`.
glasstty_status glasstty_terminal_select(struct glasstty_terminal *terminal, struct glasstty_cell at, uint32_t unit);

// Begins a rectangular selection at the left edge of a cell of the viewport.
glasstty_status glasstty_terminal_select_rectangle(struct glasstty_terminal *terminal, struct glasstty_cell at);

// Moves the selection's free end to a cell of the viewport.
glasstty_status glasstty_terminal_extend_selection(struct glasstty_terminal *terminal, struct glasstty_cell to);

// Selects nothing.
glasstty_status glasstty_terminal_clear_selection(struct glasstty_terminal *terminal);

// Stores the first selected cell of the viewport, and the one after the last in reading order. They are
// equal if there are none, or if the selection is a rectangle.
glasstty_status glasstty_terminal_selected_cells(const struct glasstty_terminal *terminal,
                                                 struct glasstty_cell *start,
                                                 struct glasstty_cell *end);

// Stores the first selected column of a row of the viewport, and the one after the last, for a selection of any
// shape. They are equal if there are none.
glasstty_status glasstty_terminal_selected_columns(const struct glasstty_terminal *terminal,
                                                   uint16_t row,
                                                   uint16_t *start,
                                                   uint16_t *end);

// A `glasstty_status` in English, as a static string.
const char *glasstty_status_text(uint32_t status);

// Stores the bytes of memory that a terminal with this configuration needs.
glasstty_status glasstty_terminal_size(const struct glasstty_config *config, size_t *size);

// Sets a blank terminal up in `len` bytes of memory, and stores its handle.
glasstty_status glasstty_terminal_init(void *memory,
                                       size_t len,
                                       const struct glasstty_config *config,
                                       struct glasstty_terminal **terminal);

// Takes a program's output, and stores how much of it. That is all, unless the replies have
// filled their buffer: read those, and go on with the rest.
glasstty_status glasstty_terminal_feed(struct glasstty_terminal *terminal,
                                       const uint8_t *bytes,
                                       size_t len,
                                       size_t *consumed);

// Moves as many of the bytes for the program as fit into `buffer`, and stores their number. It is 0
// once there are none.
glasstty_status glasstty_terminal_read_replies(struct glasstty_terminal *terminal,
                                               uint8_t *buffer,
                                               size_t capacity,
                                               size_t *len);

// Changes the size, and wraps the text anew. Read the replies afterwards: the program may have asked to be told.
glasstty_status glasstty_terminal_resize(struct glasstty_terminal *terminal, uint16_t rows, uint16_t columns);

// Moves the viewport down, or for a negative number up into the history. `INT32_MAX` brings it back to
// the screen, which it then follows.
glasstty_status glasstty_terminal_scroll(struct glasstty_terminal *terminal, int32_t rows);

// Stores the rows of the history and the screen together, and how many of them are above the viewport.
// Unless the terminal is on the heap, this may take a pass over the history.
glasstty_status glasstty_terminal_scrollbar(const struct glasstty_terminal *terminal, size_t *len, size_t *offset);

// Drops the text above the screen. The output may be in the middle of a sequence.
glasstty_status glasstty_terminal_clear_history(struct glasstty_terminal *terminal);

// Clears the screen, the history and the selection, and resets the modes. The size, the theme and the title stay.
// The output may be in the middle of a sequence.
glasstty_status glasstty_terminal_reset(struct glasstty_terminal *terminal);

// Ends a synchronized update that the program has left open.
glasstty_status glasstty_terminal_abandon_update(struct glasstty_terminal *terminal);

// Writes the screen's rows into `buffer`: UTF-8 with an LF between two rows, and a NUL. It stores the
// length without the NUL, also if the buffer is too small, which then holds an empty string.
glasstty_status glasstty_terminal_screen_text(const struct glasstty_terminal *terminal,
                                              char *buffer,
                                              size_t capacity,
                                              size_t *len);

// Writes the lines of the history and the normal screen, with wrapped rows joined. The buffer is
// filled as by `glasstty_terminal_screen_text`.
glasstty_status glasstty_terminal_text(const struct glasstty_terminal *terminal,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *len);

// Writes the selected text, which is empty if there is none. The buffer is filled as by
// `glasstty_terminal_screen_text`.
glasstty_status glasstty_terminal_selected_text(const struct glasstty_terminal *terminal,
                                                char *buffer,
                                                size_t capacity,
                                                size_t *len);

// Writes the title. The buffer is filled as by `glasstty_terminal_screen_text`.
glasstty_status glasstty_terminal_title(const struct glasstty_terminal *terminal,
                                        char *buffer,
                                        size_t capacity,
                                        size_t *len);

// Writes the output that brings a blank terminal of the same size to this one's state, history included. The
// buffer is filled as by `glasstty_terminal_screen_text`.
glasstty_status glasstty_terminal_dump(const struct glasstty_terminal *terminal,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *len);

// Writes the URI of the hyperlink at a cell of the viewport, which is empty if there is none. It comes from the
// program, so show it to the user before you open it. The buffer is filled as by `glasstty_terminal_screen_text`.
glasstty_status glasstty_terminal_link_at(const struct glasstty_terminal *terminal,
                                          struct glasstty_cell at,
                                          char *buffer,
                                          size_t capacity,
                                          size_t *len);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GLASSTTY_H */
