#include "pipeline/programs/java.h"

#include <gmock/gmock.h>

namespace casemill::testing {
namespace {

TEST(PublicTypeIn, FindsItBehindModifiersCommentsAndLiterals) {
  for (const std::string_view source :
       {"public class A{}", "  final public\tstrictfp class /* B */ A<T> {}", "public enum A {}",
        "public record A(int x) {}", "public @interface A {}", "// public class B\rpublic class A {}",
        "/*/ public class B */ public class A {}", "class B { public class C {} } public class A {}",
        R"(class B { char c = '{', d = '\'', e = '"'; String s = "\"{\\"; } public class A {})",
        "class B { String s = \"\"\"\n \" } public class C {\"\"\"; } public class A {}",
        "public @Uses(B.class) class A {}"})
    EXPECT_EQ(public_type_in(source), "A") << source;
  EXPECT_EQ(public_type_in("public class \u00c9t\u00e9_$2 {}"), "\u00c9t\u00e9_$2");
}

TEST(PublicTypeIn, FindsNothingWhereThereIsNoneOrTheSourceBreaksOff) {
  for (const std::string_view source :
       {"", "class A { public static class B {} }", "class publicity {} class B {}", "/* public class A",
        "\"public class A\\", "public class"})
    EXPECT_EQ(public_type_in(source), std::nullopt) << source;
}

}  // namespace
}  // namespace casemill::testing
