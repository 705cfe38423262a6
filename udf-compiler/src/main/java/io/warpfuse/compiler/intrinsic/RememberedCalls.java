package io.warpfuse.compiler.intrinsic;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.Set;

/** Methods whose result never changes and depends only on their arguments, which are few and mostly constants. */
public final class RememberedCalls {
    /** A static method that tells whether a string, or null, equals a known one. */
    public static final JvmMethod TEXT_EQUALITY =
            JvmClass.of(Texts.class).method("equal", "(Ljava/lang/String;Ljava/lang/String;)Z");

    private static final Set<String> OF_CLASS = Set.of(
            "isArray",
            "isPrimitive",
            "isInterface",
            "isEnum",
            "isRecord",
            "isAssignableFrom",
            "getSuperclass",
            "getGenericSuperclass",
            "getComponentType",
            "componentType",
            "getModifiers",
            "getName",
            "getSimpleName",
            "getCanonicalName",
            "getEnumConstantsShared",
            "enumConstantDirectory");

    private static final Set<String> OTHERS = Set.of(
            "java/util/regex/Pattern.compile(Ljava/lang/String;)Ljava/util/regex/Pattern;",
            "java/util/regex/Pattern.compile(Ljava/lang/String;I)Ljava/util/regex/Pattern;",
            "java/time/format/DateTimeFormatter.ofPattern(Ljava/lang/String;Ljava/util/Locale;)Ljava/time/format/DateTimeFormatter;",
            "java/time/ZoneId.of(Ljava/lang/String;)Ljava/time/ZoneId;",
            "java/nio/charset/Charset.forName(Ljava/lang/String;)Ljava/nio/charset/Charset;",
            "java/nio/charset/Charset.isSupported(Ljava/lang/String;)Z",
            "java/util/Locale.forLanguageTag(Ljava/lang/String;)Ljava/util/Locale;",
            "java/util/Locale.convertOldISOCodes(Ljava/lang/String;)Ljava/lang/String;",
            "sun/util/locale/BaseLocale.getInstance(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Lsun/util/locale/BaseLocale;",
            "java/util/Currency.getInstance(Ljava/lang/String;)Ljava/util/Currency;",
            "scala/reflect/ClassTag$.apply(Ljava/lang/Class;)Lscala/reflect/ClassTag;");

    private RememberedCalls() {}

    static boolean includes(String owner, String name, String descriptor) {
        return owner.equals("java/lang/Class")
                ? OF_CLASS.contains(name)
                : OTHERS.contains(owner + "." + name + descriptor);
    }

    /** Whether the kernel hands out the very object that the JVM gave, and not a copy. */
    public static boolean sharesResult(JvmMethod method) {
        return includes(method.owner().name(), method.name(), method.descriptor()) && !NewResults.comeFrom(method);
    }

    /** Whether the call initializes the class that is its first argument. */
    public static boolean initializesArgument(JvmMethod method) {
        return method.name().equals("getEnumConstantsShared") || method.name().equals("enumConstantDirectory");
    }

    /** Whether the method's own bytecode can run for arguments that are not remembered. */
    public static boolean hasFallback(JvmMethod method) {
        return OTHERS.contains(method.key());
    }
}
