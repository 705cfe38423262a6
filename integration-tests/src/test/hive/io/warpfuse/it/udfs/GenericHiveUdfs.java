package io.warpfuse.it.udfs;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableIntObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableStringObjectInspector;

import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;

/** Subclasses of Hive's {@code GenericUDF}. */
public final class GenericHiveUdfs {
    private GenericHiveUdfs() {}

    abstract static class Unnamed extends GenericUDF {
        @Override
        public String getDisplayString(String[] children) {
            return getStandardDisplayString("test", children);
        }
    }

    /** The longest element of a list and its position, from the constant position on, in a reused struct. */
    public static class Longest extends Unnamed {
        private transient ListObjectInspector list;
        private transient Converter toText;
        private transient int first;
        private final transient Object[] result = {new Text(), new IntWritable()};

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            list = (ListObjectInspector) arguments[0];
            toText = ObjectInspectorConverters.getConverter(
                    list.getListElementObjectInspector(), writableStringObjectInspector);
            first = ((IntWritable) ((ConstantObjectInspector) arguments[1]).getWritableConstantValue()).get();
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    List.of("word", "position"), List.of(writableStringObjectInspector, writableIntObjectInspector));
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            Object words = arguments[0].get();
            int longest = -1;
            for (int i = first; i < list.getListLength(words); i++) {
                Text word = (Text) toText.convert(list.getListElement(words, i));
                if (word != null && word.getLength() > longest) {
                    longest = word.getLength();
                    ((Text) result[0]).set(word);
                    ((IntWritable) result[1]).set(i);
                }
            }
            return longest < 0 ? null : result;
        }
    }

    /** Asks for its second argument only where the first is not zero. */
    public static class Unless extends Unnamed {
        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return javaLongObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            return (Long) arguments[0].get() == 0 ? null : arguments[1].get();
        }
    }

    /** Now and then gives the argument of the call before, which may be another use's on the same object. */
    public static class Echo extends Unnamed {
        private long last;

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return javaLongObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            long value = (Long) arguments[0].get();
            if (value % 50 == 0) return last;
            last = value;
            return value;
        }
    }
}
