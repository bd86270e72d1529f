#!/usr/bin/env bash
# package_test.sh FILE.deb: the package declares its libraries, holds no headers, and does its main job
# away from the checkout.
set -euo pipefail
package=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "${scratch:?}"' EXIT
cd "$scratch"

depends=$(dpkg-deb --field "$package" Depends)
for library in libtbb libspdlog libarchive libtomlplusplus libboost-program-options; do
  [[ $depends == *"$library"* ]] || { echo "the package does not depend on $library" >&2; exit 1; }
done
dpkg-deb --extract "$package" root
test -s root/usr/share/man/man1/casemill.1
test -s root/usr/share/bash-completion/completions/casemill
test -z "$(find root -name '*.h' -o -name '*.a')"

root/usr/bin/casemill gen -q -p towers -o data
root/usr/bin/casemill solve -q -p towers data -o answers
diff -r -x '*.in' data answers
echo "$package works"
