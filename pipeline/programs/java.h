#pragma once

// What Java and Kotlin need beyond a row of the table of languages.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/base/error.h"
#include "io/process/command_line.h"
#include "pipeline/programs/languages.h"

namespace casemill {

// The code compiles, but nothing in it can be started.
class NoEntryPoint : public io::Error {
 public:
  using io::Error::Error;
};

// The name of the public top-level class, interface, enum or record. Comments and literals are ignored.
[[nodiscard]] std::optional<std::string> public_type_in(std::string_view source);

// javac requires a public class to be in a file of the same name, with no byte-order mark. Contest sources
// often break those rules, so this gives javac corrected copies.
void name_java_sources(BuildPaths& paths);

// Chooses among the classes that have a main method: the requested one, or else the public class, then Main,
// then the class named like the file.
void choose_java_entry(BuildPaths& paths);

// The class that kotlinc makes for the main function of a source with this stem, if it has one.
[[nodiscard]] std::optional<std::string> kotlin_main_class(std::string_view source, const std::string& stem);

// Chooses such a class, unless an entry point is already set.
void choose_kotlin_entry(BuildPaths& paths);

// Adds options that fit the virtual machine to the memory limit and fix its locale. Options already in the
// command override them. Requires: command[0] is java.
void add_java_options(io::CommandLine& command, std::uint64_t memory_bytes);

}  // namespace casemill
