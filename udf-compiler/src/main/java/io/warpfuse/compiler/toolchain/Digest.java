package io.warpfuse.compiler.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** A SHA-256 hash, which names code by all that went into it. */
public record Digest(String hex) {
    public static Digest of(String... parts) {
        return of(List.of(parts));
    }

    /** Each part's length is hashed too, so text cannot move from one part to the next unnoticed. */
    public static Digest of(List<String> parts) {
        MessageDigest hash = sha256();
        for (String part : parts) {
            byte[] bytes = part.getBytes(UTF_8);
            hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
            hash.update(bytes);
        }
        return new Digest(HexFormat.of().formatHex(hash.digest()));
    }

    public static Digest of(byte[] bytes) {
        return new Digest(HexFormat.of().formatHex(sha256().digest(bytes)));
    }

    public static Digest of(ByteBuffer bytes) {
        MessageDigest hash = sha256();
        hash.update(bytes);
        return new Digest(HexFormat.of().formatHex(hash.digest()));
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
