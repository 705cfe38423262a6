package io.warpfuse.compiler.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Output;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** The bytes of one file in the disk cache: a line with the format's version and a checksum, then a Kryo record. */
final class EntryFormat {
    private record Entry(Digest key, Output output) {}

    private static final int VERSION = 4;
    private static final int ENTRY_CLASS_ID = 100;
    private static final int HEADER_BYTES = header(new byte[0]).length;

    private EntryFormat() {}

    static byte[] encode(Digest key, Output output) {
        var record = new com.esotericsoftware.kryo.io.Output(output.code().bytes().length + 1024, -1);
        kryo().writeClassAndObject(record, new Entry(key, output));
        return seal(record.toBytes());
    }

    static byte[] seal(byte[] record) {
        return ByteBuffer.allocate(HEADER_BYTES + record.length)
                .put(header(record))
                .put(record)
                .array();
    }

    /** Empty for a file that is damaged, of another version, or not this key's. */
    static Optional<Output> decode(Digest key, byte[] file) {
        if (file.length < HEADER_BYTES) {
            return Optional.empty();
        }
        byte[] record = Arrays.copyOfRange(file, HEADER_BYTES, file.length);
        if (!Arrays.equals(header(record), 0, HEADER_BYTES, file, 0, HEADER_BYTES)) {
            return Optional.empty();
        }
        try {
            return kryo().readClassAndObject(new Input(record)) instanceof Entry entry
                            && entry.key().equals(key)
                    ? Optional.of(entry.output())
                    : Optional.empty();
        } catch (RuntimeException foreign) {
            return Optional.empty();
        }
    }

    private static byte[] header(byte[] record) {
        return ("warpfuse " + VERSION + " " + Digest.of(record).hex() + "\n").getBytes(US_ASCII);
    }

    // One for each use: a Kryo is not safe for many threads, and costs little beside a compile.
    private static Kryo kryo() {
        Kryo kryo = new Kryo();
        kryo.setRegistrationRequired(true);
        kryo.setReferences(false);
        kryo.register(Entry.class, new EntrySerializer(), ENTRY_CLASS_ID);
        return kryo;
    }

    private static final class EntrySerializer extends Serializer<Entry> {
        @Override
        public void write(Kryo kryo, com.esotericsoftware.kryo.io.Output sink, Entry entry) {
            Code code = entry.output().code();
            sink.writeString(entry.key().hex());
            sink.writeString(entry.output().log());
            sink.writeString(code.name());
            sink.writeInt(code.bytes().length);
            sink.writeBytes(code.bytes());
        }

        @Override
        public Entry read(Kryo kryo, Input source, Class<Entry> type) {
            Digest key = new Digest(source.readString());
            String log = source.readString();
            String name = source.readString();
            int length = source.readInt();
            if (length != source.limit() - source.position()) {
                throw new KryoException("the code does not end with the record");
            }
            return new Entry(key, new Output(new Code(name, source.readBytes(length)), log));
        }
    }
}
