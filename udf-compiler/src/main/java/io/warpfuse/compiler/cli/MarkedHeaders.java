package io.warpfuse.compiler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warpfuse.compiler.toolchain.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * NVRTC reads headers from disk itself, and refuses one that begins with a byte-order mark. So where a source reaches
 * such a file, its headers are handed over in memory. NVRTC finds those only by the name that a directive spells, so
 * each directive is given its file's full path.
 */
final class MarkedHeaders {
    private static final Pattern INCLUDE =
            Pattern.compile("(?m)^(\uFEFF?[ \\t]*#[ \\t]*include[ \\t]*)([\"<])([^\">\\x00\\r\\n]+)[\">]");
    private static final Pattern FOLDER_OPTION = Pattern.compile("(?:-I=?|--include-path=)(.+)");
    private static final Pattern FILE_OPTION = Pattern.compile("(?:-include|--pre-include)=(.+)");

    private final List<Path> folders;
    private final Map<String, String> headers = new HashMap<>();

    private MarkedHeaders(List<Path> folders) {
        this.folders = folders;
    }

    /** The source itself, unless it reaches a marked header. */
    static Source supply(Source source, List<String> options) throws IOException {
        MarkedHeaders reader =
                new MarkedHeaders(values(FOLDER_OPTION, options).map(Path::of).toList());
        Path file = Path.of(source.name());
        try {
            String text = reader.withFullPaths(source.text(), file);
            values(FILE_OPTION, options)
                    .forEach(name -> reader.find(name, Stream.of(file.resolveSibling(""), Path.of("")))
                            .ifPresent(found -> reader.supplyAs(name, found)));
            boolean marked = reader.headers.values().stream().anyMatch(header -> header.startsWith("\uFEFF"));
            return marked ? new Source(source.name(), text, reader.headers) : source;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static Stream<String> values(Pattern option, List<String> options) {
        return options.stream().map(option::matcher).filter(Matcher::matches).map(match -> match.group(1));
    }

    private void supplyAs(String name, Path file) {
        headers.putIfAbsent(name, "#include \"" + read(file) + "\"\n");
    }

    private String withFullPaths(String text, Path file) {
        return INCLUDE.matcher(text).replaceAll(directive -> Matcher.quoteReplacement(rewrite(directive, file)));
    }

    private String rewrite(MatchResult directive, Path includer) {
        Stream<Path> beside = directive.group(2).equals("\"") ? Stream.of(includer.resolveSibling("")) : Stream.empty();
        return find(directive.group(3), beside)
                .map(found -> directive.group(1) + '"' + read(found) + '"')
                .orElse(directive.group());
    }

    private Optional<Path> find(String name, Stream<Path> first) {
        return Stream.concat(first, folders.stream())
                .map(folder -> folder.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
                .findFirst();
    }

    /** Returns the header's name, which is one for each file, as {@code #pragma once} needs. */
    private String read(Path file) {
        try {
            String name = file.toRealPath().toString();
            if (headers.putIfAbsent(name, "") == null) {
                headers.put(name, withFullPaths(new String(Files.readAllBytes(file), UTF_8), file));
            }
            return name;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
