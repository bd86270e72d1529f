#!/usr/bin/env bash
# package_test.sh FILE.deb: the package declares its libraries, holds no headers, and does its main job
# away from the checkout.
set -euo pipefail
package=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "${scratch:?}"' EXIT
cd "$scratch"

depends=$(dpkg-deb --field "$package" Depends)
for library in libtbb libfmt libarchive libisal libzstd; do
  [[ $depends == *"$library"* ]] || { echo "the package does not depend on $library" >&2; exit 1; }
done
dpkg-deb --extract "$package" root
test -s root/usr/share/man/man1/casemill.1
test -s root/usr/share/bash-completion/completions/casemill
for command in solve check validate gen verify stress grundy explain grade init harden export; do
  grep -qw "$command" root/usr/share/man/man1/casemill.1
  grep -qw "$command" root/usr/share/bash-completion/completions/casemill
done
test -z "$(find root -name '*.h' -o -name '*.a')"

root/usr/bin/casemill gen -q -p towers -o data
root/usr/bin/casemill solve -q -p towers data -o answers
diff -r -x '*.in' data answers
root/usr/bin/casemill stress -q -p towers -s "'$PWD/root/usr/bin/casemill' solve -q -p towers" --seconds 0.2
echo "$package works"
