casemill_layer(games
  answer_text.cpp
  chunk_solver.cpp
  explanation.cpp
  game_solver.cpp
  view_wording.cpp
)
target_link_libraries(casemill_games PUBLIC casemill::cases)
