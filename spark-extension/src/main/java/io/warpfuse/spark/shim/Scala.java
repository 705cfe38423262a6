package io.warpfuse.spark.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Scala's collections, whose types and converters differ between 2.12 and 2.13. */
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
        return CollectionConverters.asScala(new ArrayList<T>(items)).toList();
    }

    public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> map) {
        return CollectionConverters.asJava(map);
    }

    static <K, V> scala.collection.immutable.Map<K, V> scalaMap(Map<K, V> map) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(map));
    }
}
