# Fails unless every link of PAGE leads to a file, and every C++ block is in a source file that the
# page links to, white space aside.
cmake_minimum_required(VERSION 3.25)

file(READ ${PAGE} text)
cmake_path(GET PAGE PARENT_PATH folder)

set(sources "")
# A lambda looks like a link.
string(REGEX REPLACE "```[^`]*```" "" rest "${text}")
while(rest MATCHES "\\]\\(([^)#]+)[^)]*\\)(.*)")
  set(link "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
  if(NOT EXISTS "${folder}/${link}")
    message(SEND_ERROR "The page links to a missing file: ${link}")
  elseif(link MATCHES "\\.(cpp|h)$")
    file(READ "${folder}/${link}" source)
    string(APPEND sources "${source}")
  endif()
endwhile()
string(REGEX REPLACE "[ \n]+" " " sources "${sources}")

set(rest "${text}")
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
  set(quoted "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
  string(REGEX REPLACE "[ \n]+" " " squeezed "${quoted}")
  string(FIND "${sources}" "${squeezed}" place)
  if(place EQUAL -1)
    message(SEND_ERROR "No file that the page links to has this code:\n ${quoted}")
  endif()
endwhile()
