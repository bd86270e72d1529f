// Adapts the program below to this judge. Before its main function starts, the adapter runs it again as a
// child process, with the arguments that it expects, and then gives its verdict in this judge's way.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace adapter {
namespace {

enum class Convention { kTestlib, kCms, kHydro, kSinol, kValidator, kKattis, kLegacy };

constexpr Convention kFrom = Convention::ADAPTER_FROM;
constexpr Convention kTo = Convention::ADAPTER_TO;
constexpr bool kGivesPartialCredit = ADAPTER_PARTIAL;
constexpr double kFullMarks = ADAPTER_FULL_MARKS;  // 0 if points never mean acceptance.
constexpr const char* kPythonSource = ADAPTER_PYTHON;
constexpr const char* kChildVariable = "RUN_BY_ADAPTER";

struct Ending {
  int status;  // -1 after a signal.
  std::string text;
};

[[noreturn]] void fail(const std::string& why) {
  std::fprintf(stderr, "FAIL %s\n", why.c_str());
  std::_Exit(3);
}

// Reads the stream on which the program gives its verdict. The other one goes to the file `log`.
Ending run(const char* self, std::vector<const char*> arguments, const std::string& log) {
  const int stream = kFrom == Convention::kCms || kFrom == Convention::kSinol ? 1 : 2;
  int ends[2];
  if (pipe(ends) != 0) fail("cannot make a pipe");
  const pid_t child = fork();
  if (child == 0) {
    dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0644), 3 - stream);
    dup2(ends[1], stream);
    setenv(kChildVariable, "1", 1);
    if (kPythonSource != nullptr) arguments.insert(arguments.begin(), {"-c", kPythonSource});
    arguments.insert(arguments.begin(), kPythonSource != nullptr ? "python3" : self);
    arguments.push_back(nullptr);
    execvp(arguments[0], const_cast<char**>(arguments.data()));
    abort();
  }
  close(ends[1]);
  std::string text;
  char block[4096];
  for (ssize_t size = 0; (size = read(ends[0], block, sizeof block)) > 0;)
    text.append(block, static_cast<std::size_t>(size));
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) fail("cannot run the program");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text};
}

bool has_lead(const std::string& text, const char* lead) {
  return text.compare(0, std::strlen(lead), lead) == 0;
}

// The points in testlib's message, or -1.
double points_in(const std::string& text) {
  for (const char* const lead : {"points ", "partially correct ("}) {
    if (has_lead(text, lead)) return std::strtod(text.c_str() + std::strlen(lead), nullptr);
  }
  return -1;
}

// The lines are "OK", a comment and a percentage such as "40" or "100/3".
double sinol_share(const std::string& text) {
  if (!has_lead(text + '\n', "OK\n") && !has_lead(text, "OK\r")) return 0;
  const std::size_t third = text.find('\n', text.find('\n') + 1);
  if (third == std::string::npos) return 1;
  char* end = nullptr;
  const double percent = std::strtod(text.c_str() + third, &end);
  if (end == text.c_str() + third) return 1;
  return percent / 100 / (*end == '/' ? std::strtod(end + 1, nullptr) : 1);
}

// The part of the test's points that the output earns, or -1 if the checker has failed.
double share_of(const Ending& ending) {
  const int status = ending.status;
  const double points = points_in(ending.text);
  if (status < 0) return -1;
  if (kFrom == Convention::kSinol) return status <= 2 && !ending.text.empty() ? sinol_share(ending.text) : -1;
  if (kFrom == Convention::kCms) {
    char* end = nullptr;
    const double score = std::strtod(ending.text.c_str(), &end);
    return status == 0 && end != ending.text.c_str() ? score : -1;
  }
  if (kFrom == Convention::kHydro) {
    if (has_lead(ending.text, "FAIL")) return -1;
    if (points >= 0) return points > 1 ? points / 100 : points;
    return has_lead(ending.text, "ok ") ? 1 : 0;
  }
  if (points >= 0) return kFullMarks <= 0 ? 0 : points >= kFullMarks ? 1 : points / kFullMarks;
  if (status == 0) return 1;
  return status == 1 || status == 2 || status == 4 || status == 7 || status == 8 ? 0 : -1;
}

void save(const std::string& path, const char* mode, const std::string& text) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr || std::fwrite(text.data(), 1, text.size(), file) != text.size() ||
      std::fclose(file) != 0)
    fail("cannot write " + path);
}

// Returns the share, and leaves the checker's message in `message`.
double check(const char* self, const char* input, const char* output, const char* answer,
             const std::string& log, std::string& message) {
  const bool answer_is_second = kFrom == Convention::kCms;
  const Ending ending =
      run(self, {input, answer_is_second ? answer : output, answer_is_second ? output : answer}, log);
  const double share = share_of(ending);
  if (std::isnan(share) || share < 0 || share > 1) fail("the checker has failed: " + ending.text);
  message = ending.text;
  return share < 1 && !kGivesPartialCredit ? 0 : share;
}

// The arguments are the input, the answer, a folder for feedback and, in the legacy format, the test's
// points.
int judge_for_kattis(int count, char** arguments) {
  const std::string feedback = std::string(arguments[3]) + '/';
  const std::string output = feedback + "output_of_submission";
  std::string block(1 << 20, '\0');
  save(output, "w", "");
  for (std::size_t size = 0; (size = std::fread(&block[0], 1, block.size(), stdin)) > 0;)
    save(output, "a", block.substr(0, size));
  std::string message;
  const double share =
      check(arguments[0], arguments[1], output.c_str(), arguments[2], feedback + "judgemessage.txt", message);
  std::remove(output.c_str());
  save(feedback + "judgemessage.txt", "a", message);
  if (share == 0) return 43;
  const bool names_score = kTo == Convention::kLegacy && kGivesPartialCredit && count > 4;
  char number[32];
  std::snprintf(number, sizeof number, "%.15g\n",
                share * (names_score ? std::strtod(arguments[4], nullptr) : 1));
  if (names_score || share < 1)
    save(feedback + (names_score ? "score.txt" : "score_multiplier.txt"), "w", number);
  return 42;
}

// The arguments are the input, the output and the answer.
int judge_for_hydro(char** arguments) {
  std::string message;
  const double share = check(arguments[0], arguments[1], arguments[2], arguments[3], "/dev/null", message);
  if (share > 0 && share < 1) std::fprintf(stderr, "points %.15f ", share);
  if (share == 0 || share == 1) std::fputs(share == 1 ? "ok " : "wrong answer ", stderr);
  // Hydro would obey a line such as "score(100)", and the message may quote the submission's output.
  for (char& letter : message) letter = letter == '(' ? '[' : letter == ')' ? ']' : letter;
  std::fputs(message.c_str(), stderr);
  return share == 1 ? 0 : share == 0 ? 1 : 7;
}

int validate(int count, char** arguments) {
  const Ending ending = run(arguments[0], {arguments + 1, arguments + count}, "/dev/null");
  std::fputs(ending.text.c_str(), stderr);
  return ending.status == 0 ? 42 : 43;
}

// The GNU C library passes the program's arguments to constructors.
__attribute__((constructor(101))) void take_over(int count, char** arguments) {
  if (std::getenv(kChildVariable) != nullptr) return;
  if (kFrom == Convention::kValidator) std::_Exit(validate(count, arguments));
  if (count < 4) fail("expected three arguments");
  std::_Exit(kTo == Convention::kHydro ? judge_for_hydro(arguments) : judge_for_kattis(count, arguments));
}

}  // namespace
}  // namespace adapter
