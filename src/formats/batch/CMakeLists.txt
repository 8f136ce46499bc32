target_sources(rastrum_rastrum PRIVATE batch.cpp plan.cpp result.cpp workers.cpp)
