#pragma once

// What Java and Kotlin need beyond a row of the table of languages.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/base/error.h"
#include "io/process/command_line.h"
#include "pipeline/judge/languages.h"

namespace casemill {

// The code compiles, but nothing in it can be started.
class NoEntryPoint : public io::Error {
 public:
  using io::Error::Error;
};

// The name of the public top-level class, interface, enum or record. Comments and literals are passed over.
[[nodiscard]] std::optional<std::string> public_type_in(std::string_view source);

// javac wants a public class in a file of its name, and no byte-order mark, but contest sources are saved
// freely. So it may be given a copy.
void name_java_source(BuildPaths& paths);

// Among the classes with a main method: the one asked for or the public one, then Main, then the one named as
// the file is.
void choose_java_entry(BuildPaths& paths);

// The class that kotlinc makes of the source with a main function, unless another is asked for.
void choose_kotlin_entry(BuildPaths& paths);

// Fits the virtual machine to the memory limit, and its output to no locale. The command's own options come
// later, and so win. Requires: command[0] is java.
void add_java_options(io::CommandLine& command, std::uint64_t memory_bytes);

}  // namespace casemill
