#!/bin/sh
# Installs idd's standalone binary on Linux or macOS, after checking it against the release's checksums.
#   IDD_INSTALL_DIR    where it goes (default: ~/.local/bin)
#   IDD_DOWNLOAD_URL   the folder that holds the release's files
set -eu

# The release workflow fills this in.
released_at=

fail() {
  echo "idd: $1" >&2
  exit 1
}

from=${IDD_DOWNLOAD_URL:-$released_at}
[ -n "$from" ] || fail "this copy of the script is not from a release; set IDD_DOWNLOAD_URL"
folder=${IDD_INSTALL_DIR:-$HOME/.local/bin}

case "$(uname -s) $(uname -m)" in
  "Linux x86_64") file=idd-linux-x64 ;;
  "Linux aarch64" | "Linux arm64") file=idd-linux-arm64 ;;
  "Darwin x86_64") file=idd-darwin-x64 ;;
  "Darwin arm64") file=idd-darwin-arm64 ;;
  *) fail "there is no binary for $(uname -s) on $(uname -m); use the npm package" ;;
esac

# Beside its final place, so that it gets there in one step.
mkdir -p "$folder"
scratch=$(mktemp -d "$folder/.idd-install.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
for name in "$file" SHA256SUMS; do
  curl --fail --silent --show-error --location --output "$scratch/$name" "$from/$name" || fail "cannot download $from/$name"
done

expected=$(awk -v file="$file" '$2 == file { print $1 }' "$scratch/SHA256SUMS")
actual=$({ sha256sum "$scratch/$file" 2>/dev/null || shasum -a 256 "$scratch/$file"; } | cut -d " " -f 1)
[ -n "$expected" ] && [ "$expected" = "$actual" ] || fail "$file does not match its checksum; nothing was installed"

chmod 755 "$scratch/$file"
mv -f "$scratch/$file" "$folder/idd"
echo "Installed $folder/idd"
case ":$PATH:" in
  *":$folder:"*) ;;
  *) echo "Add $folder to your PATH." ;;
esac
