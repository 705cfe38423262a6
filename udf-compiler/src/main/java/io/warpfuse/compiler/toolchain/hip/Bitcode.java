package io.warpfuse.compiler.toolchain.hip;

import java.util.BitSet;
import java.util.Optional;

/** Finds the processor that LLVM bitcode was compiled for. comgr would link it for any other without a word. */
final class Bitcode {
    // LLVM writes an attribute as its name, a zero, its value and a zero, starting at any bit. Each character is
    // in chunks of six bits: five of the value, lowest first, and one that says that another chunk follows.
    private static final String ATTRIBUTE = "target-cpu\0";
    private static final int VALUE_BITS = 5;

    private final BitSet bits;
    private int position;

    private Bitcode(byte[] bytes) {
        bits = BitSet.valueOf(bytes);
    }

    /** Such as {@code gfx90a}; empty where there is no function to name one. */
    static Optional<String> processor(byte[] bytes) {
        Bitcode bitcode = new Bitcode(bytes);
        for (int start = 0; start < bitcode.bits.length(); start++) {
            if (bitcode.hasAttributeAt(start)) {
                return Optional.of(bitcode.nextText());
            }
        }
        return Optional.empty();
    }

    private boolean hasAttributeAt(int start) {
        position = start;
        for (int index = 0; index < ATTRIBUTE.length(); index++) {
            if (nextCharacter() != ATTRIBUTE.charAt(index)) {
                return false;
            }
        }
        return true;
    }

    private String nextText() {
        StringBuilder text = new StringBuilder();
        for (char next = nextCharacter(); next != 0; next = nextCharacter()) {
            text.append(next);
        }
        return text.toString();
    }

    private char nextCharacter() {
        int value = 0;
        int filled = 0;
        do {
            for (int bit = 0; bit < VALUE_BITS; bit++) {
                value |= (bits.get(position++) ? 1 : 0) << filled++;
            }
        } while (bits.get(position++) && filled < Character.SIZE);
        return (char) value;
    }
}
