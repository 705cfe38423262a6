// Turns a row's result into one with its journal. row.cuh includes this where the program keeps one; JournalReader.java
// describes the result.
#pragma once
#ifdef WF_BLANKS
#include "fills.cuh"
#endif

// It is made before any region, and so never moves.
WF_PER_THREAD(Ref, wf_own_journal);

WF_INLINE void wf_open_journal(Ref journal) {
  WF_MINE(wf_own_journal) = journal;
  wf_forget_locks();
}

WF_INLINE Ref wf_journal() { return WF_MINE(wf_own_journal); }
WF_INLINE i32 wf_address(Ref shared) { return (i32)shared; }

WF_INLINE Ref wf_stand_in(Memory m, Ref object, Ref) {
  return object - WRITTEN_OBJECTS < wf_get_static<u32>(m, WF_JOURNAL + 4) ? wf_get_static<Ref>(m, object - 8) : 0;
}

// The scratch that the row wrote in a page. Whatever else it wrote there must be as it was.
WF_INLINE u64 wf_settle_page(Memory m, u32 page, Ref copy, i32 forbidsWrites) {
  u64 written = wf_copy_word(m, copy, WRITTEN) & ~wf_page_mask(m, page, DROPPED);
  u64 rest = written & ~wf_page_mask(m, page, MAY_CHANGE);
  if ((forbidsWrites && written != 0) || (rest & wf_page_mask(m, page, WRITE_FIRST))) wf_bail();
  for (u32 at = 0; at < PAGE_BYTES && rest >> at != 0; at++) {
    if ((rest >> at & 1) && *wf_local_address(m, copy, at) != wf_page_in_image(m, page)[at]) wf_bail();
  }
  return written & ~rest;
}

WF_OUTLINE void wf_close_journal(Memory m, Ref entries, i32 entryWords, i32 forbidsWrites, i32 forbidsFills) {
  RowResult value = WF_MINE(wf_result);
  u32 fillWords = 0;
#ifdef WF_BLANKS
  NewObjects found = wf_find_new_objects(m, forbidsFills);
  fillWords = wf_fill_words(found);
  forbidsWrites |= fillWords != 0;
#endif
  u32 pages = 0;
  for (u64 link = wf_newest_link(m); link != 0; link = wf_copy_word(m, (Ref)link, EARLIER)) {
    u64 scratch = wf_settle_page(m, link >> 32, (Ref)link, forbidsWrites);
    wf_copy_word(m, (Ref)link, WRITTEN) = scratch;
    pages += scratch != 0;
  }
  if (value.status == COLD) wf_bail();

  u32 valueWords = (u32)(((u64)value.length + 7) / 8), at = 0;
  Ref result = wf_allocate(8ull * (2 + valueWords + fillWords + entryWords + 2 * pages));
  wf_put_word(m, result, 8 * at++, value.status | pages << 8 | (u64)entryWords << 32 | (u64)fillWords << 48);
  wf_put_word(m, result, 8 * at++, value.stride == 0 ? value.bits : value.length);
  for (u32 word = 0; word < valueWords; word++) wf_put_word(m, result, 8 * at++, ((const u64*)value.bits)[(u64)word * value.stride]);
#ifdef WF_BLANKS
  if (fillWords != 0) wf_write_fills(m, found, result, at);
  at += fillWords;
#endif
  for (i32 word = 0; word < entryWords; word++) wf_put_word(m, result, 8 * at++, wf_word(m, entries, ARRAY_ELEMENTS + 8 * word));
  for (u64 link = pages == 0 ? 0 : wf_newest_link(m); link != 0; link = wf_copy_word(m, (Ref)link, EARLIER)) {
    u64 scratch = wf_copy_word(m, (Ref)link, WRITTEN);
    if (scratch == 0) continue;
    wf_put_word(m, result, 8 * at++, link >> 32);
    wf_put_word(m, result, 8 * at++, scratch);
  }
  WF_MINE(wf_result) = {(u64)wf_local_address(m, result, 0), 8 * at, WF_LANES, VALUE};
}
