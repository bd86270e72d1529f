#include "pipeline/formats/xml.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "pipeline/package/package.h"

namespace casemill {

XmlFile::XmlFile(std::string text, std::string file_name)
    : text_(std::move(text)), file_name_(std::move(file_name)) {
  constexpr unsigned kOptions = pugi::parse_default | pugi::parse_doctype | pugi::parse_trim_pcdata;
  const pugi::xml_parse_result result =
      document_.load_buffer(text_.data(), text_.size(), kOptions, pugi::encoding_utf8);
  if (!result)
    throw PackageError(place_at(result.offset), "this is not XML: " + io::lower_case(result.description()));
  for (const pugi::xml_node node : document_) {
    if (node.type() == pugi::node_doctype &&
        std::string_view(node.value()).find("<!ENTITY") != std::string_view::npos)
      fail(node, "entities are refused, since they can expand without bound or lead outside the package");
  }
}

pugi::xml_node XmlFile::required(pugi::xml_node parent, const char* name) const {
  const pugi::xml_node child = parent.child(name);
  if (child.empty()) fail(parent, fmt::format("expected <{}> in <{}>", name, io::printable(parent.name())));
  return child;
}

double XmlFile::number(pugi::xml_node node, std::string_view text, double lowest, double highest) const {
  const std::optional<double> value = leading_number(io::trimmed(text));
  if (!value || *value < lowest || *value > highest)
    fail(node, fmt::format("expected a number from {} to {}, found {}", lowest, highest, io::quote(text)));
  return *value;
}

void XmlFile::fail(pugi::xml_node node, const std::string& message) const {
  throw PackageError(place_of(node), message);
}

std::string XmlFile::place_at(std::ptrdiff_t offset) const {
  const auto [line, column] = io::position_in(text_, std::max<std::ptrdiff_t>(offset, 0));
  return fmt::format("{}:{}:{}", file_name_, line, column);
}

}  // namespace casemill
