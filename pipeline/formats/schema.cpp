#include "pipeline/formats/schema.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill {

bool Schema::knows(const std::string& key) const {
  return !key.empty() && key.find(' ') == std::string::npos &&
         fmt::format(" {} {} ", applied, descriptive).find(' ' + key + ' ') != std::string::npos;
}

bool Schema::check(const std::string& key, const std::string& place, Package& package) const {
  if (knows(key)) return true;
  const io::CommandLine known = io::split_words(applied + ' ' + descriptive);
  const std::vector<std::string_view> all(known.begin(), known.end());
  const std::string advice = io::suggest(key, all);
  if (std::ranges::count(io::split_words(misplaced), key) > 0)
    throw PackageError(
        place, fmt::format("{} does not read the key {} here{}", package.format, io::quote(key), advice));
  const std::string complaint = "unknown key " + io::quote(key) + advice;
  if (!advice.empty() && advice == io::suggest(key, std::span(all).first(io::split_words(applied).size())))
    throw PackageError(place, complaint);
  package.warnings.push_back(place + ": " + complaint);
  return false;
}

bool Schema::check(const Yaml& map, Package& package) const {
  // A key is no misspelling of another that is there too.
  Schema open{"", descriptive, misplaced};
  for (const std::string& key : io::split_words(applied))
    (map[key] ? open.descriptive : open.applied) += ' ' + key;
  bool are_all_known = true;
  for (const auto& [key, value] : map.entries())
    are_all_known &= open.check(key.text(), key.place(), package);
  return are_all_known;
}

}  // namespace casemill
