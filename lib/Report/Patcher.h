// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns a choice of fixes into edits and new text.

#ifndef CUDA_VECTORIZE_LIB_REPORT_PATCHER_H
#define CUDA_VECTORIZE_LIB_REPORT_PATCHER_H

#include "Format.h"
#include "cuda-vectorize/Report/DeviceHeader.h"

namespace cuda_vectorize {

struct FileChange {
  std::string Path;
  /// Absent for a new file.
  std::optional<std::string> Before;
  /// In order, and apart from one another.
  std::vector<Edit> Edits;

  std::string after() const;
};

/// A unified diff for `git apply` or `patch -p1`. Its paths start from
/// `WorkingDirectory` if that holds every file; else its first line says where.
void printDiff(llvm::ArrayRef<FileChange>, llvm::StringRef WorkingDirectory,
               llvm::raw_ostream &);
/// Writes every file, each atomically and with its mode kept, or writes none
/// and returns those at fault: read-only, or changed since they were read.
std::vector<FileError> writeAllOrNone(llvm::ArrayRef<FileChange>);

class Patcher {
public:
  /// Chooses the copies of the header that the findings need.
  Patcher(const AnalysedProject &, llvm::StringRef HeaderDirectory,
          Formatter Layout);

  /// By path. Most projects have one.
  const std::map<std::string, HeaderCopy> &headers() const { return Copies; }
  /// Those that a build may read for `Fix`; none for an installed copy.
  std::vector<const HeaderCopy *> headersOf(const Finding &Fix) const;

  /// The edits of each fix, with each include added to one of them.
  std::vector<std::vector<Edit>> editsOf(llvm::ArrayRef<const Finding *>) const;
  /// The same by file and formatted, after the headers that have to be written.
  std::vector<FileChange> changesOf(llvm::ArrayRef<const Finding *>) const;
  std::vector<FileChange> headerChanges(llvm::ArrayRef<const Finding *>) const;

private:
  /// How a file reaches the header.
  struct Route {
    /// What a new `#include` there names, and the copies that it leads to.
    std::string Name;
    std::set<std::string> Named;
    /// The copies that the file's units include already.
    std::set<std::string> Included;
  };

  std::string addCopy(llvm::StringRef Path);
  void addIncludedCopies(const AnalysedProject &);
  void addRoute(const std::string &File,
                const std::set<std::string> &Directories,
                llvm::StringRef Header);
  std::set<Location> includesOf(llvm::ArrayRef<const Finding *>) const;

  const FileTexts &Sources;
  Formatter Layout;
  std::map<std::string, HeaderCopy> Copies;
  std::map<std::string, Route> Routes;
};

/// The same change in edits whose text is UTF-8, as YAML and JSON need. Other
/// bytes stay where they are; if an edit moves them, there is none.
std::optional<std::vector<Edit>> splitIntoUtf8(llvm::ArrayRef<Edit>,
                                               const FileTexts &Sources);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_PATCHER_H
