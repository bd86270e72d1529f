#pragma once

#include <pugixml.hpp>

#include <string>

namespace casemill {

// An XML file that knows the line and column of each element. Every member throws a PackageError with that
// place.
class XmlFile {
 public:
  // Entities that a file declares are refused, and never expanded.
  XmlFile(std::string text, std::string file_name);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  // The child of that name, which must be there.
  [[nodiscard]] pugi::xml_node required(pugi::xml_node parent, const char* name) const;
  // The number in `text`. A fault is reported at `node`.
  [[nodiscard]] double number(pugi::xml_node node, std::string_view text, double lowest,
                              double highest) const;

  [[nodiscard]] std::string place_of(pugi::xml_node node) const { return place_at(node.offset_debug() - 1); }
  [[noreturn]] void fail(pugi::xml_node node, const std::string& message) const;

 private:
  [[nodiscard]] std::string place_at(std::ptrdiff_t offset) const;

  std::string text_;
  std::string file_name_;
  pugi::xml_document document_;
};

}  // namespace casemill
