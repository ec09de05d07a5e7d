#!/usr/bin/env bash
# Have Coq check the proofs beside this file, and fail if anything in them is assumed.
set -euo pipefail

if ! command -v coqc >/dev/null; then
  echo "Coq is missing. On Debian or Ubuntu the package is coq: sudo apt-get install coq" >&2
  exit 1
fi

# Coq writes beside its sources, so it gets a copy.
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cp "$(dirname "$0")"/*.v "$build"
cd "$build"

if grep -nwE 'Admitted|Axioms?|Parameters?|Conjectures?' ./*.v >&2; then
  echo "Nothing may be assumed." >&2
  exit 1
fi

order=$(coqdep -R . "" -sort ./*.v)
for file in $order; do
  echo "coqc ${file#./}"
  coqc -q "$file"
done

# The type is written out here, so that no proof file can change what is claimed.
cat >Audit.v <<'END'
Require Statements Everything.
Definition audited : Statements.everything := Everything.proved.
Print Assumptions audited.
END
# Each assumption starts a line with its name. Its type may run on, indented.
coqc -q Audit.v | awk '/^[^ ]/ && $0 != "Axioms:" { print $1 }' >assumed

# The standard library's real numbers, logarithm and root rest on these.
cat >allowed <<'END'
ClassicalDedekindReals.sig_forall_dec
ClassicalDedekindReals.sig_not_dec
Classical_Prop.classic
FunctionalExtensionality.functional_extensionality_dep
END
if grep -vxFf allowed assumed >&2; then
  echo "Nothing may be assumed." >&2
  exit 1
fi

echo "Every claim of Statements.v is proved, from these axioms of Coq's standard library:"
sed 's/^/  /' assumed
