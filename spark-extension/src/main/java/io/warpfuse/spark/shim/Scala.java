package io.warpfuse.spark.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import scala.collection.JavaConverters;
import scala.collection.immutable.ListMap;
import scala.collection.immutable.ListMap$;
import scala.collection.immutable.Seq;

/** Scala's collections, whose types and converters differ between 2.12 and 2.13. */
@SuppressWarnings("deprecation") // JavaConverters is the one that both have.
public final class Scala {
    private Scala() {}

    public static <T> List<T> list(scala.collection.Iterable<? extends T> items) {
        return list(items.iterator());
    }

    public static <T> List<T> list(scala.collection.Iterator<? extends T> items) {
        List<T> list = new ArrayList<>();
        while (items.hasNext()) {
            list.add(items.next());
        }
        return list;
    }

    public static <T> Seq<T> seq(List<? extends T> items) {
        return JavaConverters.asScalaBuffer(new ArrayList<T>(items)).toList();
    }

    public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> map) {
        return JavaConverters.mapAsJavaMap(map);
    }

    /** In the same order. It is for a few entries. */
    static <K, V> scala.collection.immutable.Map<K, V> scalaMap(Map<K, V> map) {
        ListMap<K, V> entries = ListMap$.MODULE$.empty();
        for (Map.Entry<K, V> entry : map.entrySet()) {
            entries = entries.updated(entry.getKey(), entry.getValue());
        }
        return entries;
    }
}
