package io.warpfuse.compiler.cli;

import io.warpfuse.compiler.toolchain.Code;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** The words that a command did not recognize, as options for a vendor's library and input files. */
record Arguments(List<String> options, List<String> inputs) {
    // The compilers' drivers take these options' values as a word of their own; the libraries do not.
    private static final Set<String> JOINED_DIRECTLY = Set.of("-I", "-D", "-U");
    private static final Set<String> JOINED_BY_EQUALS = Set.of(
            "--include-path",
            "--define-macro",
            "--undefine-macro",
            "--pre-include",
            "-include",
            "--std",
            "-std",
            "--maxrregcount",
            "-maxrregcount",
            "--ptxas-options",
            "-Xptxas",
            "--relocatable-device-code",
            "-rdc",
            "--fmad",
            "-fmad",
            "--ftz",
            "-ftz",
            "--prec-div",
            "-prec-div",
            "--prec-sqrt",
            "-prec-sqrt",
            "--dopt",
            "-dopt",
            "--diag-error",
            "-diag-error",
            "--diag-suppress",
            "-diag-suppress",
            "--diag-warn",
            "-diag-warn");

    static Arguments of(List<String> words) {
        List<String> options = new ArrayList<>();
        List<String> inputs = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (JOINED_DIRECTLY.contains(word) || JOINED_BY_EQUALS.contains(word)) {
                if (!rest.hasNext()) {
                    throw new CommandException(word + " needs a value");
                }
                options.add(word + (JOINED_DIRECTLY.contains(word) ? "" : "=") + rest.next());
            } else if (word.startsWith("-") && !word.equals(Terminal.STANDARD_STREAM)) {
                options.add(word);
            } else {
                inputs.add(word);
            }
        }
        return new Arguments(List.copyOf(options), List.copyOf(inputs));
    }

    String onlyInput() {
        if (inputs.size() != 1) {
            throw new CommandException(
                    inputs.isEmpty() ? "no input file" : "one input file at a time, not " + String.join(", ", inputs));
        }
        return inputs.get(0);
    }

    List<Code> readInputs(Terminal terminal) throws IOException {
        if (inputs.isEmpty()) {
            throw new CommandException("no input file");
        }
        List<Code> files = new ArrayList<>();
        for (String input : inputs) {
            files.add(terminal.read(input));
        }
        return files;
    }
}
