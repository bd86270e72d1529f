#include "tests/fuzz/checktestdata.h"

#include "io/base/quoting.h"
#include "pipeline/checktestdata/script.h"
#include "tests/fuzz/require.h"

namespace casemill::testing {
namespace {

constexpr std::string_view kDivider = "\n===\n";

bool is_within(io::TextPosition position, std::string_view text) {
  io::LineCounter counter;
  for (; !text.empty() && counter.position() != position; text.remove_prefix(1))
    counter.advance(text.substr(0, 1));
  return counter.position() == position;
}

bool is_one_line(const std::string& message) { return !message.empty() && io::printable(message) == message; }

bool ran_out_of_time(const std::optional<ctd::Finding>& finding) {
  return finding && finding->message.starts_with("out of time");
}

std::optional<ctd::Script> parsed(const std::string& source) {
  try {
    return ctd::Script(source, "s");
  } catch (const io::Error& error) {
    require(std::string_view(error.what()).starts_with("s:") && is_one_line(error.what()),
            std::string("a script's fault is badly worded: ") + error.what());
    return {};
  }
}

}  // namespace

void check_checktestdata(const std::string& bytes) {
  const std::string source = bytes.substr(0, bytes.find(kDivider));
  // Unlike a string, it has no terminator to hide a read past the end from AddressSanitizer.
  const std::vector<char> owned(bytes.begin() + std::min(source.size() + kDivider.size(), bytes.size()),
                                bytes.end());
  const std::string_view data(owned.data(), owned.size());
  const std::optional<ctd::Script> script = parsed(source);
  if (!script) return;

  ctd::CheckOptions options{
      .cpu_seconds = 0.005, .memory_bytes = 1 << 20, .has_loose_whitespace = data.ends_with('\t')};
  const std::optional<ctd::Finding> finding = script->check(data, options);
  if (finding) {
    require(is_one_line(finding->message), "a finding is not one printable line");
    require(is_within(finding->in_data, data) && is_within(finding->in_script, source),
            "a finding is at no place: " + finding->message);
  }
  if (ran_out_of_time(finding)) return;
  options.uses_fast_paths = false;
  const std::optional<ctd::Finding> plain = script->check(data, options);
  require(plain == finding || ran_out_of_time(plain), "the shortcuts change the finding");
}

std::vector<std::string> checktestdata_seeds() {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"INT(1,9,n) NEWLINE REPI(i,n,SPACE) INT(-10^18,10^18,a[i]) END NEWLINE ASSERT(UNIQUE(a) && "
       "a[0]<a[n-1])",
       "6\n-12345678 0 123456789012345678 -7 1234567890123456 99\n"},
      {"SET(s=0,x=9223372036854775807) WHILE(!ISEOF) INT(-x-1,x*x,v) SET(s=s+v*v/3-v%7) NEWLINE END "
       "ASSERT(s!=2^63)",
       "3037000500\n-9223372036854775808\n18446744073709551616\n4\n"},
      {"FLOAT(-1.5,1e3,f) SPACE FLOATP(0,f^2,1,3,g,FIXED) SPACE FLOAT(0,1,h,SCIENTIFIC) ASSERT(f/3>g*h-0.1 "
       "|| h==0)",
       "12.25 0.125 25E-2"},
      {"REGEX(\"[a-z]{1,2000}\",w) SPACE STRING(w) REGEX(\"(ab|[^]x[:digit:]]+)*\\.?$\") "
       "ASSERT(STRLEN(w)>=2)",
       "word wordababc."},
      {"REGEX(\"[^\\n]*\",p) NEWLINE REGEX(p) IF(MATCH(\"\\t\\012\")) NEWLINE ELSE EOF END # comment",
       "(a{2,3}|b?){1,4}\naabaa\n"},
      {"WHILEI(i,!MATCH(\"\\n\"),SPACE) INT(0,99,k) SET(g[k,i]=k,h[k,i]=i) ASSERT(INARRAY(k,g)) END NEWLINE\n"
       "ASSERT(UNIQUE(g,h)) UNSET(g,h) REP(2) SET(g[70]=1.5,g[1]=\"x\") END ASSERT(!INARRAY(3,g))",
       "5  98 5 17 23 42 64 65 66 1 2 3 \n\t"}};
  std::vector<std::string> seeds;
  seeds.reserve(pairs.size());
  for (const auto& [script, data] : pairs) seeds.push_back(std::string(script).append(kDivider).append(data));
  return seeds;
}

}  // namespace casemill::testing
