package io.warpfuse.spark.call.builtin;

import io.warpfuse.spark.shim.Trees;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FormatString;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StructsToCsv;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/**
 * Which of Spark's own expressions are worth a kernel. Each is a function of its arguments' values and the session's
 * settings, and has no effect. They go by name, since not every Spark has them all. {@code from_csv} is left out: its
 * parser can leave part of one row unread, and Spark then takes that for the start of the next.
 */
public final class CostlyBuiltIns {
    private static final String PACKAGE = "org.apache.spark.sql.catalyst.expressions.";

    private static final Set<String> NODES = Arrays.stream("""
            RegExpExtract RegExpExtractAll RegExpReplace RegExpInStr RLike Like LikeAll LikeAny NotLikeAll NotLikeAny
            StringSplit StringToMap GetJsonObject MultiGetJsonObject JsonToStructs StructsToJson LengthOfJsonArray
            JsonObjectKeys StructsToCsv XmlToStructs StructsToXml GetTimestamp UnixTimestamp
            ToUnixTimestamp DateFormatClass FromUnixTime FromUTCTimestamp ToUTCTimestamp ConvertTimezone ToNumber
            TryToNumber ToCharacter FormatNumber FormatString Conv Cast ParseUrl Md5 Sha1 Sha2 Levenshtein InitCap
            StringTranslate Mask Sentences
            """.strip().split("\\s+"))
            .map(name -> PACKAGE + name)
            .collect(Collectors.toUnmodifiableSet());

    /** The optimizer replaces other functions by a call of a method. These are their names in SQL. */
    private static final Map<String, String> METHODS = Map.of(
            "json.StructsToJsonEvaluator.evaluate", "to_json",
            "json.JsonExpressionUtils.lengthOfJsonArray", "json_array_length",
            "json.JsonExpressionUtils.jsonObjectKeys", "json_object_keys",
            "url.ParseUrlEvaluator.evaluate", "parse_url",
            "UrlCodec$.encode", "url_encode",
            "UrlCodec$.decode", "url_decode",
            "ExpressionImplUtils.aesDecrypt", "aes_decrypt",
            "ExpressionImplUtils.hmac", "hmac",
            "ExpressionImplUtils.jaroWinklerSimilarity", "jaro_winkler_similarity",
            "ExpressionImplUtils.getSentences", "sentences");

    private CostlyBuiltIns() {}

    /** It is asked of every node of every plan, and for most takes one look in a set. */
    public static boolean include(Expression node) {
        if (!NODES.contains(node.getClass().getName()) && methodOf(node) == null) {
            return false;
        }
        List<Expression> arguments = argumentsAmong(Trees.children(node));
        // Spark's code for a constant differs from that for a column, and only a literal can be taken along.
        return !arguments.isEmpty()
                && arguments.stream().noneMatch(each -> each.foldable() || isUserType(each.dataType()))
                && !isUserType(node.dataType())
                && suitsTypes(node, arguments.stream().map(Expression::dataType).toList());
    }

    /** Literals are part of the function. */
    public static List<Expression> argumentsAmong(List<Expression> children) {
        return children.stream().filter(each -> !(each instanceof Literal)).toList();
    }

    public static String nameOf(Expression node) {
        return Objects.requireNonNullElseGet(methodOf(node), node::prettyName);
    }

    private static @Nullable String methodOf(Expression node) {
        if (node instanceof StaticInvoke call) {
            return methodOf(call.staticObject(), call.functionName());
        }
        return node instanceof Invoke call
                        && call.targetObject() instanceof Literal target
                        && target.dataType() instanceof ObjectType type
                ? methodOf(type.cls(), call.functionName())
                : null;
    }

    private static @Nullable String methodOf(Class<?> owner, String method) {
        String name = owner.getName();
        return name.startsWith(PACKAGE) ? METHODS.get(name.substring(PACKAGE.length()) + "." + method) : null;
    }

    private static boolean isUserType(DataType type) {
        return type.existsRecursively(part -> part instanceof UserDefinedType);
    }

    private static boolean suitsTypes(Expression node, List<DataType> arguments) {
        DataType first = arguments.get(0);
        if (node instanceof Cast) {
            return first instanceof StringType
                    ? isCostlyAsText(node.dataType())
                    : node.dataType() instanceof StringType && isCostlyAsText(first) && !(first instanceof DecimalType);
        } else if (node instanceof ToTimestamp) {
            return first instanceof StringType;
        } else if (node instanceof StructsToCsv && first instanceof StructType struct) {
            return Arrays.stream(struct.fields()).allMatch(field -> printsItsValue(field.dataType()));
        }
        return !(node instanceof FormatString) || arguments.stream().allMatch(CostlyBuiltIns::printsItsValue);
    }

    private static boolean isCostlyAsText(DataType type) {
        return type instanceof DatetimeType || type instanceof FractionalType;
    }

    /** Any other's {@code toString} depends on the class that holds it, which a kernel does not keep. */
    private static boolean printsItsValue(DataType type) {
        return type instanceof AtomicType && !(type instanceof BinaryType);
    }
}
