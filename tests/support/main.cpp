#include <gmock/gmock.h>

#include "io/process/warden.h"

int main(int argc, char** argv) {
  // A warden is a second copy of whichever program starts it.
  casemill::io::serve_if_warden(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
