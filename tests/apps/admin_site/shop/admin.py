from django.contrib import admin

from .models import Product

admin.site.register(
    Product,
    list_display=["name", "category", "price", "in_stock"],
    list_filter=["category", "in_stock"],
    search_fields=["name"],
    ordering=["name"],
)
